// What became of an uploaded plan, and the steps that are left before it can be driven.

import type { Api } from "../network/api";
import type { Command, Problem } from "../protocol";
import { hasEngine } from "../state/vehicles";
import { problemInWords } from "../state/words";
import { hasOverlaps, isOverlap, LIFT, liftingInWords } from "./crossings";
import { openDialog, section } from "./dialog";
import { box, button, el, fill, hint } from "./dom";
import { attempt } from "./toasts";
import { suitableTrain } from "./trains";

const HEADINGS: Record<string, string> = { adjusted: "Changed", left_out: "Left out" };
const OTHERS = "To look at";
const LEVEL = "Some track runs through other track on the level, where trains take turns.";

export function problemList(problems: Problem[]): HTMLElement {
  const lines = problems.map((problem) => el("li", {}, problemInWords(problem)));
  return el("ul", { className: "problems" }, ...lines);
}

/** It speaks to the layout over REST, as a new layout's screen is only just opening behind it. */
export async function reportImport(api: Api, layout: string, warnings: Problem[], lifts: boolean): Promise<void> {
  if (warnings.length === 0) return;
  const imported = warnings.filter(({ code }) => code === "imported");
  const others = warnings.filter(({ code }) => code !== "imported");
  const folded = el("div", {}, remarks(others));
  const showOverlaps = (now: Problem[]) =>
    fill(folded, remarks([...others.filter((warning) => !isOverlap(warning)), ...now.filter(isOverlap)]));
  const bridges = hasOverlaps(warnings) && (await lifting(api, layout, lifts && imported.length > 0, showOverlaps));
  const trains = await api.state(layout).then(
    (state) => state.trains,
    () => undefined,
  );
  const addTrain = async () => {
    await api.command(layout, suitableTrain(trains ?? []));
    dialog.close();
  };
  const needsTrain = trains && !trains.some(hasEngine) && !warnings.some(({ code }) => code === "no_track");
  const train = needsTrain && step("Put a train on it", addTrain, "primary");
  const carryOn = button("Carry on", () => dialog.close(), train ? "" : "primary");
  const dialog = openDialog(
    "The layout is ready",
    imported.length > 0 && section("Imported", problemList(imported)),
    others.length > 0 && folded,
    bridges,
    box("choices", train, carryOn),
  );
  (train || carryOn).focus();
}

/** Nearly every real plan has some, and they are folded so as not to stand between a member and the trains. */
function remarks(warnings: Problem[]): HTMLElement | false {
  const groups = [...Object.values(HEADINGS), OTHERS].map((heading) => {
    const own = warnings.filter(({ code }) => (HEADINGS[code] ?? OTHERS) === heading);
    return own.length > 0 && el("details", {}, el("summary", {}, `${heading} (${own.length})`), problemList(own));
  });
  return warnings.length > 0 && el("div", {}, ...groups);
}

/** `atOnce` lifts them before it is shown. `onChange` is given the layout's warnings after each lifting and undoing. */
async function lifting(api: Api, layout: string, atOnce: boolean, onChange: (warnings: Problem[]) => void) {
  const panel = box("stack");
  const offer = (words: string, label: string, action: () => Promise<void>) => {
    const act = step(label, action);
    fill(panel, hint(words), act);
    act.focus();
  };
  const edit = async (command: Command) => {
    await api.command(layout, command);
    const warnings = await api.warnings(layout);
    onChange(warnings);
    return warnings;
  };
  const level = (why = ""): void => offer(`${LEVEL}${why}`, LIFT, lift);
  const undo = () => edit({ type: "undo" }).then(() => level());
  const lift = async () => offer(liftingInWords(await edit({ type: "bridgeCrossings" })), "Undo", undo);
  level();
  // The layout is stored whatever comes of this, so the report is still due.
  if (atOnce) await lift().catch((error: Error) => level(` It could not be lifted: ${error.message}`));
  return panel;
}

/** A button that cannot be pressed again while it is at work. */
function step(label: string, action: () => Promise<unknown>, className = ""): HTMLElement {
  const press = async () => {
    if (element.ariaDisabled) return;
    element.ariaDisabled = "true";
    await attempt(action);
    element.ariaDisabled = null;
  };
  const element = button(label, press, className);
  return element;
}
