// Driving from the keyboard. One table gives both the keys and their help.

import type { Lookout } from "../network/lookout";
import type { Stage } from "../stage";
import type { Controls } from "../state/controls";
import { joins, outermost } from "../state/couplings";
import type { Pointer } from "../state/pointer";
import { openDialog } from "./dialog";
import { el } from "./dom";

/** What keys can work. */
export interface Desk {
  controls: Controls;
  lookout: Lookout;
  stage: Stage;
  pointer: Pointer;
}

interface Shortcut {
  /** As `KeyboardEvent.key`, in lower case. */
  keys: string[];
  does: string;
  /** For the help, in place of one for each key. */
  cap?: string;
  repeats?: true;
  run(desk: Desk, key: string): void;
}

const KEY_CAPS: Record<string, string> = {
  arrowup: "↑",
  arrowdown: "↓",
  arrowleft: "←",
  arrowright: "→",
  " ": "Space",
};

const notch = ({ controls }: Desk, steps: number) =>
  controls.setThrottle(controls.throttle + (steps * controls.range) / 20);

const SHORTCUTS: Shortcut[] = [
  { keys: ["arrowup", "w"], does: "Faster", repeats: true, run: (desk) => notch(desk, 1) },
  { keys: ["arrowdown", "s"], does: "Slower", repeats: true, run: (desk) => notch(desk, -1) },
  { keys: [" ", "x"], does: "Stop", run: ({ controls }) => controls.act("stop") },
  { keys: ["r"], does: "Change direction", run: ({ controls }) => controls.setReversed(!controls.reversed) },
  { keys: ["f"], does: "Fine range, for shunting", run: ({ controls }) => controls.setShunting(!controls.shunting) },
  { keys: ["arrowleft", "a"], does: "Nudge back", run: ({ controls }) => controls.nudge(-1) },
  { keys: ["arrowright", "d"], does: "Nudge forward", run: ({ controls }) => controls.nudge(1) },
  { keys: ["t"], does: "Throw the turnout ahead", run: ({ lookout }) => lookout.throwNext() },
  { keys: ["k"], does: "Couple", run: ({ lookout }) => lookout.work(lookout.couplings.find(joins)) },
  { keys: ["u"], does: "Uncouple the last wagon", run: ({ lookout }) => lookout.work(outermost(lookout.couplings)) },
  {
    keys: [..."123456789"],
    cap: "1–9",
    does: "Uncouple behind that many vehicles",
    run: ({ lookout }, key) => lookout.work(lookout.couplings.find((it) => !joins(it) && it.gap === Number(key))),
  },
  { keys: ["h"], does: "Horn", run: ({ controls }) => controls.act("horn") },
  { keys: ["j"], does: "Jump", run: ({ controls }) => controls.act("jump") },
  { keys: ["n"], does: "Next train", run: ({ controls }) => controls.pickNext() },
  { keys: ["c"], does: "Next camera", run: ({ stage }) => stage.nextCamera() },
  { keys: ["m"], does: "Map", run: ({ stage }) => stage.toggleMap() },
  { keys: ["?"], does: "These keys", run: () => openKeys() },
];

export function listenForKeys(desk: Desk, signal: AbortSignal): void {
  // Space presses a button only for somebody who is moving about with Tab. For anybody else it has to stop the train.
  let tabbing = false;
  const press = (event: KeyboardEvent) => {
    tabbing ||= event.key === "Tab";
    if (event.key === "Escape" && !document.querySelector("dialog[open]")) desk.pointer.hold(undefined);
    const shortcut = SHORTCUTS.find(({ keys }) => keys.includes(event.key.toLowerCase()));
    if (!shortcut || event.ctrlKey || event.metaKey || event.altKey || belongsToFocus(event, tabbing)) return;
    event.preventDefault();
    // Some browsers press the button as the key comes up, whatever was done as it went down.
    if (event.key === " " && event.target instanceof HTMLButtonElement) event.target.blur();
    if (!event.repeat || shortcut.repeats) shortcut.run(desk, event.key);
  };
  const point = () => {
    tabbing = false;
  };
  addEventListener("keydown", press, { signal });
  addEventListener("pointerdown", point, { signal });
}

function belongsToFocus({ target, key }: KeyboardEvent, tabbing: boolean): boolean {
  if (!(target instanceof Element)) return false;
  if (target.matches("dialog input, dialog select, .drawer input")) return true;
  if (document.querySelector("dialog[open]")) return key.toLowerCase() !== "x";
  if (target.matches(".log")) return key.startsWith("Arrow");
  if (target instanceof HTMLInputElement) return key === "ArrowLeft" || key === "ArrowRight";
  return target instanceof HTMLButtonElement && key === " " && tabbing;
}

export function openKeys(): void {
  const lines = SHORTCUTS.flatMap(({ keys, cap, does }) => [
    el("dt", {}, ...(cap ? [cap] : keys).map((key) => el("kbd", {}, KEY_CAPS[key] ?? key.toUpperCase()))),
    el("dd", {}, does),
  ]);
  openDialog("Keys", el("dl", { className: "keys" }, ...lines));
}
