// Every switch as a list: for those who cannot point at a lever, and for dispatchers to name and lock them.

import type { Session } from "../network/session";
import type { Switch } from "../protocol";
import { may } from "../state/roles";
import { routeNames } from "../state/routes";
import { askName, keepShowing, openDialog } from "./dialog";
import { box, el, field, fill, hint, iconButton, select, setAttribute, setText } from "./dom";

export function openTurnouts(session: Session): void {
  const { railway } = session;
  const list = box(may(railway.me, "dispatcher") ? "stack" : "pairs");
  const dialog = openDialog("Turnouts", list);
  let lines: ReturnType<typeof turnoutLine>[] = [];
  let listed: Switch[] | undefined;
  keepShowing(dialog, railway, ["switchChanged", "lockChanged", "pieceNamed", "track", "trackChanged"], () => {
    const { track } = railway;
    // Most edits touch no switch, and must not take a list from under the member's hand.
    if (
      track &&
      (listed?.length !== track.switches.length || track.switches.some((it, index) => it !== listed?.[index]))
    ) {
      listed = track.switches;
      lines = listed.map((it) => turnoutLine(session, it, routeNames(track).get(it.objId) ?? []));
      fill(list, ...lines.map(({ element }) => element), lines.length === 0 && hint("This layout has no turnouts."));
    }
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
