// Every switch as a list, for those who cannot point at a lever.

import type { Session } from "../network/session";
import { may } from "../state/roles";
import { routeNames } from "../state/routes";
import { openDialog } from "./dialog";
import { el, field, hint, select } from "./dom";

export function openTurnouts(session: Session): void {
  const { railway } = session;
  const { track } = railway;
  if (!track) return;
  const choosers = track.switches.map(({ objId, piece }) => {
    const choices = [...(routeNames(track).get(objId) ?? []).entries()];
    const { element, value } = select(choices, railway.switches.get(objId) ?? 0);
    const show = () => {
      element.selectedIndex = railway.switches.get(objId) ?? 0;
    };
    element.disabled = !may(railway.me, "driver");
    element.onchange = () => session.order({ type: "setSwitch", switch: objId, state: value() }).then(show);
    return { objId, show, line: field(piece, element) };
  });
  const list = el("div", { className: "pairs" }, ...choosers.map(({ line }) => line));
  const dialog = openDialog("Turnouts", choosers.length > 0 ? list : hint("This layout has no turnouts."));
  const unsubscribe = railway.subscribe((change) => {
    if (change.type === "switchChanged") choosers.find(({ objId }) => objId === change.switch)?.show();
    if (change.type === "track") dialog.close();
  });
  dialog.addEventListener("close", unsubscribe);
}
