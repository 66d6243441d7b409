// An owner's dialog for letting people in: invitations, and watching without one.

import type { Session } from "../network/session";
import type { Invitation } from "../protocol";
import { capitalized, when } from "../state/words";
import { form, openDialog, section } from "./dialog";
import { box, button, el, field, fill, hint, row, select, toggle } from "./dom";
import { roleChooser } from "./members";
import { sharedLink } from "./share";
import { attempt } from "./toasts";

const HOUR = 3600;
const DAY = 24 * HOUR;
const LIFETIMES = [
  [HOUR, "An hour"],
  [DAY, "A day"],
  [7 * DAY, "A week"],
  [30 * DAY, "A month"],
  [365 * DAY, "A year"],
] as const;

export function openInvitations(session: Session): void {
  const { api, layout } = session;
  const invitations = el("ul", { className: "or-none" });
  const refresh = async () => {
    const open = await api.invitations(layout);
    fill(invitations, ...open.map((invitation) => invitationRow(session, invitation, refresh)));
  };
  openDialog(
    "Invite",
    invitationForm(session, refresh),
    section("Open invitations", invitations),
    section("Visitors", openness(session)),
  );
  void attempt(refresh);
}

function invitationForm({ api, layout }: Session, refresh: () => Promise<void>): HTMLElement {
  const role = roleChooser("driver");
  const lifetime = select<number>(LIFETIMES, 7 * DAY);
  const invite = async () => {
    const { link, expires } = await api.invite(layout, role.value(), lifetime.value());
    const terms = `Anybody with this link can join until ${when(expires)}. It is shown only once.`;
    openDialog(`Join as ${role.value()}`, sharedLink(link), hint(terms));
    await refresh();
  };
  return form("Make a link", invite, field("Role", role.element), field("Good for", lifetime.element));
}

function invitationRow(session: Session, { id, role, expires }: Invitation, refresh: () => Promise<void>) {
  const revoke = () => attempt(() => session.api.revoke(session.layout, id).then(refresh));
  return row(capitalized(role), `until ${when(expires)}`, button("Revoke", revoke));
}

function openness({ api, layout }: Session): HTMLElement {
  const holder = box("stack");
  const show = async () => {
    const { open, link } = await api.summary(layout);
    const change = (input: HTMLInputElement) => attempt(() => api.setOpen(layout, input.checked).finally(show));
    const share = button("Show the link for watching", () => openDialog("Come and watch", sharedLink(link)));
    fill(holder, toggle("Anybody may watch, with no invitation", open, change), open && share);
  };
  void attempt(show);
  return holder;
}
