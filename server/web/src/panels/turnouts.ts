// Every switch as a list: for those who cannot point at a lever, and for dispatchers to name and lock them.

import type { Session } from "../network/session";
import type { Switch } from "../protocol";
import { may } from "../state/roles";
import { routeNames } from "../state/routes";
import { askName, keepShowing, openDialog } from "./dialog";
import { box, el, field, hint, iconButton, select, setAttribute, setText } from "./dom";

export function openTurnouts(session: Session): void {
  const { railway } = session;
  const { track } = railway;
  if (!track) return;
  const lines = track.switches.map((it) => turnoutLine(session, it, routeNames(track).get(it.objId) ?? []));
  const list = box(may(railway.me, "dispatcher") ? "stack" : "pairs", ...lines.map(({ element }) => element));
  const dialog = openDialog("Turnouts", lines.length > 0 ? list : hint("This layout has no turnouts."));
  keepShowing(dialog, railway, ["switchChanged", "lockChanged", "pieceNamed", "track"], () => {
    if (railway.track !== track) dialog.close();
    for (const { show } of lines) show();
  });
}

function turnoutLine(session: Session, { objId, piece }: Switch, routes: string[]) {
  const { railway } = session;
  const { element: chooser, value } = select([...routes.entries()], 0);
  chooser.onchange = () => session.order({ type: "setSwitch", switch: objId, state: value() }).then(show);
  const labelled = field(piece, chooser);
  const isLocked = () => railway.locked.has(objId);
  const flip = () => session.order({ type: "lockSwitch", switch: objId, locked: !isLocked() });
  const lock = iconButton("lock", "Lock", flip, "bare");
  const give = (name: string) => session.order({ type: "namePiece", piece, name: name || null });
  const rename = iconButton(
    "rename",
    "Name",
    () => askName("Name the turnout", railway.switchName(objId), give),
    "bare",
  );

  function show() {
    const name = railway.switchName(objId) ?? piece;
    chooser.selectedIndex = railway.switches.get(objId) ?? 0;
    chooser.disabled = !may(railway.me, "driver") || isLocked();
    setText(labelled.firstElementChild ?? el("span"), isLocked() ? `${name} (locked)` : name);
    setAttribute(chooser, "aria-label", name);
    setAttribute(lock, "aria-label", `Lock ${name}`);
    setAttribute(lock, "aria-pressed", isLocked());
    setAttribute(rename, "aria-label", `Name ${name}`);
  }
  return { element: may(railway.me, "dispatcher") ? box("inline", labelled, lock, rename) : labelled, show };
}
