// The menu: this screen's preferences, and what the member's role may do to the layout.

import { forgetAllTokens } from "../network/keyring";
import type { Go } from "../network/link";
import type { Session } from "../network/session";
import type { Look } from "../protocol";
import type { Controls } from "../state/controls";
import { audible, type Preference, playful } from "../state/preferences";
import { isAdministrator, may } from "../state/roles";
import { closeDialogs, confirmThen, openDialog, section } from "./dialog";
import { box, button, el, field, select, toggle } from "./dom";
import { openKeys } from "./keys";
import { attempt } from "./toasts";
import { openTrains } from "./trains";
import { openTurnouts } from "./turnouts";
import { uploadButton } from "./upload";

const LOOKS: [Look, string][] = [
  ["wood", "Wooden sleepers"],
  ["concrete", "Concrete sleepers"],
  ["toy", "Wooden toy"],
];

export function openMenu(session: Session, controls: Controls, go: Go): void {
  const { me, paused } = session.railway;
  const instead = (open: () => void) => () => {
    closeDialogs();
    open();
  };
  const pause = instead(() => session.order({ type: paused ? "resume" : "pause" }));
  const actions = [
    button(
      "Turnouts",
      instead(() => openTurnouts(session)),
    ),
    may(me, "dispatcher") &&
      button(
        "Trains",
        instead(() => openTrains(session, controls)),
      ),
    may(me, "dispatcher") && button(paused ? "Resume" : "Pause", pause),
    button("Export", () => attempt(() => download(session))),
    button("Keys", instead(openKeys)),
  ];
  openDialog(
    "Menu",
    box("choices", ...actions),
    section(
      "On this screen",
      preference("Playful: trains squash, lean and jump", playful),
      preference("Sound", audible),
    ),
    may(me, "builder") && section("Look of the track", looks(session)),
    may(me, "owner") && section("This layout", uploadButton(go, session), deletion(session, go)),
    signOut(session, go),
  );
}

function preference(label: string, choice: Preference): HTMLElement {
  return toggle(label, choice.on, ({ checked }) => {
    choice.on = checked;
  });
}

function looks(session: Session): HTMLElement {
  const { railway } = session;
  const whole = select(LOOKS, railway.look);
  whole.element.onchange = () => session.order({ type: "setLook", look: whole.value() });

  const pieces = [...new Set(railway.track?.edges.map(({ piece }) => piece))].map((id) => [id, id] as const);
  const piece = select(pieces, "");
  const own = select<Look | null>([[null, "As the layout"], ...LOOKS], null);
  const showOwn = () => {
    own.element.selectedIndex = 1 + LOOKS.findIndex(([look]) => look === railway.pieceLooks.get(piece.value()));
  };
  piece.element.onchange = showOwn;
  own.element.onchange = () =>
    session.order({ type: "setLook", look: own.value(), piece: piece.value() }).then(showOwn);
  showOwn();

  const single = box("inline", field("Piece", piece.element), field("Its look", own.element));
  return box("stack", field("Whole layout", whole.element), el("details", {}, el("summary", {}, "One piece"), single));
}

async function download({ api, layout }: Session): Promise<void> {
  const href = URL.createObjectURL(await api.document(layout));
  el("a", { href, download: `${layout}.json` }).click();
  // Some browsers read the file only once the member has agreed to save it.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function deletion({ api, layout, title }: Session, go: Go): HTMLElement {
  const remove = () => api.deleteLayout(layout).then(() => go({}));
  const ask = () => confirmThen("Delete", `${title} will be gone for good, with its trains and members.`, remove);
  return button("Delete this layout", ask, "quiet warning");
}

function signOut({ api: { token }, railway: { me } }: Session, go: Go): HTMLElement | undefined {
  if (!token || !me) return undefined;
  const leave = async () => {
    forgetAllTokens();
    go({});
  };
  const key = isAdministrator(me) ? "the administrator's token" : "an invitation";
  const ask = () =>
    confirmThen("Sign out", `This browser forgets every layout, and will need ${key} to come back.`, leave);
  return section(`You are ${me.name} (${me.role})`, button("Sign out", ask));
}
