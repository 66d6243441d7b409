// An owner takes back what one member has changed, from a line of the history on.

import type { Session } from "../network/session";
import type { HistoryEntry } from "../protocol";
import { capitalized, counted, when } from "../state/words";
import { closeDialogs, confirmThen, openDialog } from "./dialog";
import { button, el, hint } from "./dom";

export function takeBackButton(session: Session, { member, name, time }: HistoryEntry): HTMLElement {
  const consequence = `What ${name} has built, lifted or changed since ${when(time)} will be put back as it was. Everybody else's work stays.`;
  const ask = () => confirmThen("Take back", consequence, () => takeBack(session, member, name, time));
  return button("Take back from here", ask, "quiet warning");
}

/** The event that says how it went comes before the reply. */
async function takeBack(session: Session, member: string, name: string, since: number): Promise<void> {
  let report: HTMLElement[] = [el("p", {}, `The changes by ${name} are taken back.`)];
  const unsubscribe = session.railway.subscribe((change) => {
    if (change.type !== "editsTakenBack" || change.member !== member) return;
    report = [el("p", {}, `Taken back: ${counted(change.taken, "change")} by ${name}.`)];
    if (change.left === 0) return;
    const causes = change.causes.map((cause) => el("li", {}, capitalized(cause)));
    const advice = hint("Clear what is in the way and take back again, or restore a save point.");
    report.push(
      el("p", {}, `Left: ${counted(change.left, "change")}.`),
      el("ul", { className: "problems" }, ...causes),
      advice,
    );
  });
  const isAccepted = await session.order({ type: "takeBack", member, since }).finally(unsubscribe);
  if (!isAccepted) return;
  closeDialogs();
  openDialog("Taken back", ...report);
}
