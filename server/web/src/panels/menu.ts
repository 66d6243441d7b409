// The menu: this screen's preferences, and what the member's role may do to the layout.

import type { Workshop } from "../building/workshop";
import { forgetAllTokens } from "../network/keyring";
import type { Go } from "../network/link";
import type { Session } from "../network/session";
import type { Look, Role } from "../protocol";
import type { Controls } from "../state/controls";
import { audible, type Preference, playful } from "../state/preferences";
import { isAdministrator, isVisitor, may } from "../state/roles";
import { hasEngine } from "../state/vehicles";
import type { Wheel } from "../state/wheel";
import { closeDialogs, confirmThen, openDialog, section } from "./dialog";
import { box, button, el, field, select, toggle } from "./dom";
import { openExport } from "./export";
import { openHistory } from "./history";
import { openKeys } from "./keys";
import { openLayers } from "./layers";
import { askToRenewOwnToken, openMembers } from "./members";
import { openRecording } from "./recording";
import { openRoads } from "./roads";
import { openRoster } from "./roster";
import { openSavePoints } from "./save-points";
import { openSpots } from "./spots";
import { openThrottles } from "./throttles";
import { openTrains } from "./trains";
import { openTurnouts } from "./turnouts";
import { uploadButton } from "./upload";

const LOOKS: [Look, string][] = [
  ["wood", "Wooden sleepers"],
  ["concrete", "Concrete sleepers"],
  ["toy", "Wooden toy"],
];

export function openMenu({ session, pointer, builder }: Workshop, controls: Controls, wheel: Wheel, go: Go): void {
  const { me, paused, backdrop } = session.railway;
  const entry = (least: Role, label: string, open: () => void) => {
    const instead = () => {
      closeDialogs();
      open();
    };
    return may(me, least) && button(label, instead);
  };
  const actions = [
    entry("viewer", "Turnouts", () => openTurnouts(session)),
    Boolean(backdrop.layers?.length) && entry("viewer", "Layers", () => openLayers(session.railway)),
    entry("dispatcher", "Trains", () => openTrains(session, controls, pointer)),
    entry("viewer", "Roads and cars", () => openRoads(session, wheel, pointer)),
    entry("dispatcher", "Roster", () => openRoster(session)),
    entry("dispatcher", "Spots", () => openSpots(session, pointer)),
    entry("dispatcher", paused ? "Resume" : "Pause", () => session.order({ type: paused ? "resume" : "pause" })),
    entry("builder", "Toy mode", () => builder.setMode("toy")),
    Boolean(controls.train && hasEngine(controls.train)) &&
      entry("driver", controls.hasLightsOn ? "Lights off" : "Lights on", () => controls.switchLights()),
    entry("driver", "Throttles", () => openThrottles(session)),
    entry("owner", "Members", () => openMembers(session, go)),
    !isVisitor(me) && entry("viewer", "History", () => openHistory(session)),
    !isVisitor(me) && entry("viewer", "Save points", () => openSavePoints(session)),
    entry("owner", "Recording", () => openRecording(session)),
    entry("viewer", "Export", () => openExport(session)),
    entry("viewer", "Keys", () => openKeys(me)),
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
    account(session, go),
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

  const pieces = [...new Set(railway.track?.edges.map(({ piece }) => piece))].map(
    (id) => [id, railway.pieceNames.get(id) ?? id] as const,
  );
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

function deletion({ api, layout, title }: Session, go: Go): HTMLElement {
  const remove = () => api.deleteLayout(layout).then(() => go({}));
  const ask = () => confirmThen("Delete", `${title} will be gone for good, with its trains and members.`, remove);
  return button("Delete this layout", ask, "quiet warning");
}

function account(session: Session, go: Go): HTMLElement | undefined {
  const { me } = session.railway;
  if (!session.api.token || !me) return undefined;
  const leave = async () => {
    forgetAllTokens();
    go({});
  };
  const key = isAdministrator(me) ? "the administrator's token" : "an invitation";
  const ask = () =>
    confirmThen("Sign out", `This browser forgets every layout, and will need ${key} to come back.`, leave);
  const renew = button("New token", () => askToRenewOwnToken(session, go));
  return section(`You are ${me.name} (${me.role})`, box("choices", renew, button("Sign out", ask)));
}
