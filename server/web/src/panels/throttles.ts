// Pairing codes, by which a WiThrottle app or a hand-held throttle drives as a member.

import type { Session } from "../network/session";
import type { Pairing, ThrottleService } from "../protocol";
import { when } from "../state/words";
import { form, openDialog, section } from "./dialog";
import { box, button, el, field, fill, hint, row } from "./dom";
import { copyable } from "./share";
import { attempt } from "./toasts";

export function openThrottles(session: Session): void {
  const { api, layout } = session;
  const [intro, list] = [box("stack"), el("ul", { className: "or-none" })];
  const refresh = async () => {
    const pairings = await api.pairings(layout);
    fill(list, ...pairings.map((pairing) => pairingRow(session, pairing, refresh)));
  };
  const start = async () => {
    const service = await api.throttleService(layout);
    fill(intro, ...howToConnect(service), Boolean(service.port) && pairingForm(session, service, refresh));
    await refresh();
  };
  openDialog("Throttles", intro, section("Pairing codes", list));
  void attempt(start);
}

function address({ port }: ThrottleService): string {
  return `${location.hostname}, port ${port}`;
}

function howToConnect(service: ThrottleService): HTMLElement[] {
  if (!service.port) return [hint("This server takes no WiThrottle apps. Its host can start it with --withrottle.")];
  const connect = el("p", {}, `Connect a WiThrottle app or a hand-held throttle to ${address(service)}.`);
  const inClubRoom = "On the club's network it needs no code. With one it drives as you.";
  return [connect, hint(service.clubRoom ? inClubRoom : "It needs a pairing code, and then drives as you.")];
}

function pairingForm({ api, layout }: Session, service: ThrottleService, refresh: () => Promise<void>): HTMLElement {
  const name = el("input", { maxLength: 60, placeholder: "Old phone" });
  const pair = async () => {
    const { code } = await api.pair(layout, name.value.trim() || undefined);
    name.value = "";
    openDialog(
      "Pair a throttle",
      el("p", {}, "In the throttle's settings, add this code to its name:"),
      copyable("Pairing code", code, "pairing-code"),
      el("p", {}, `Then connect it to ${address(service)}.`),
      hint(
        "The code is shown only once. It is sent unencrypted, so revoke it after use on a network you do not trust.",
      ),
    );
    await refresh();
  };
  const pairing = form("Make a code", pair, field("Device", name));
  pairing.className = "inline";
  return pairing;
}

function pairingRow({ api, layout }: Session, pairing: Pairing, refresh: () => Promise<void>): HTMLElement {
  const revoke = () => attempt(() => api.unpair(layout, pairing.id).then(refresh));
  return row(pairing.name ?? "Throttle", `${pairing.memberName} · ${when(pairing.time)}`, button("Revoke", revoke));
}
