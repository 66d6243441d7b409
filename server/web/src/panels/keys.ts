// Driving and building from the keyboard. One table gives both the keys and their help.

import type { Workshop } from "../building/workshop";
import type { Lookout } from "../network/lookout";
import type { Member } from "../protocol";
import type { Stage } from "../stage";
import type { Controls } from "../state/controls";
import { joins, outermost } from "../state/couplings";
import { may } from "../state/roles";
import type { Input, Wheel } from "../state/wheel";
import { openDialog, section } from "./dialog";
import { el } from "./dom";
import type { Palette } from "./palette";
import { toyPiece } from "./toy";

/** What keys can work. */
export interface Desk extends Workshop {
  controls: Controls;
  wheel: Wheel;
  lookout: Lookout;
  stage: Stage;
  palette: Palette;
}

interface Shortcut {
  /** As `KeyboardEvent.key`, in lower case, after `ctrl+` and `shift+` where Control or Command is held. */
  keys: string[];
  does: string;
  /** For the help, in place of one for each key. */
  cap?: string;
  repeats?: true;
  /** `code` is the key itself, which comes up under the same name whatever Shift does meanwhile. */
  run(desk: Desk, key: string, code: string): void;
}

const KEY_CAPS: Record<string, string> = {
  arrowup: "↑",
  arrowdown: "↓",
  arrowleft: "←",
  arrowright: "→",
  " ": "Space",
  backspace: "⌫",
  "ctrl+z": "Ctrl Z",
  "ctrl+y": "Ctrl Y",
  "ctrl+shift+z": "Ctrl ⇧ Z",
};

const notch = ({ controls }: Desk, steps: number) =>
  controls.setThrottle(controls.throttle + (steps * controls.range) / 20);

const DRIVING: Shortcut[] = [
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
  { keys: ["q"], does: "Lights", run: ({ controls }) => controls.switchLights() },
  { keys: ["j"], does: "Jump", run: ({ controls }) => controls.act("jump") },
  { keys: ["n"], does: "Next train", run: ({ controls }) => controls.pickNext() },
];

const holding =
  (input: Input): Shortcut["run"] =>
  ({ wheel }, _, code) =>
    wheel.press(code, input);

/** These take the place of the train's for as long as a car is picked. */
const MOTORING: Shortcut[] = [
  { keys: ["arrowleft", "a"], does: "Steer left", run: holding("left") },
  { keys: ["arrowright", "d"], does: "Steer right", run: holding("right") },
  { keys: [" ", "arrowup", "w"], does: "Accelerate", run: holding("go") },
  { keys: ["arrowdown", "s"], does: "Brake, then reverse", run: holding("brake") },
  { keys: ["x"], does: "Park", run: ({ wheel }) => wheel.leave("parkCar") },
  { keys: ["r"], does: "Let it drive itself", run: ({ wheel }) => wheel.leave("selfDrive") },
  { keys: ["n"], does: "Next car", run: ({ wheel }) => wheel.pickNext() },
];

const ANYWHERE: Shortcut[] = [
  {
    keys: ["v"],
    does: "To a car, or back to the train",
    run: ({ wheel }) => (wheel.car ? wheel.pick(undefined) : wheel.pickNext()),
  },
  { keys: ["c"], does: "Next camera", run: ({ stage }) => stage.nextCamera() },
  { keys: ["m"], does: "Map", run: ({ stage }) => stage.toggleMap() },
  { keys: ["?"], does: "These keys", run: ({ session }) => openKeys(session.railway.me) },
];

const lay = (shape: "left" | "straight" | "right") => (desk: Desk) =>
  desk.builder.lay(desk.builder.mode === "toy" ? toyPiece(shape) : desk.palette.choiceOf(shape));

const SWITCHING: Shortcut = {
  keys: ["b"],
  does: "Build, or drive again",
  run: ({ builder }) => builder.setMode(builder.mode === "drive" ? "build" : "drive"),
};

/** None of these is a driving key, so a train can be driven meanwhile. */
const BUILDING: Shortcut[] = [
  SWITCHING,
  { keys: ["i"], does: "Lay a left curve", run: lay("left") },
  { keys: ["o"], does: "Lay a straight", run: lay("straight") },
  { keys: ["p"], does: "Lay a right curve", run: lay("right") },
  { keys: ["l"], does: "Lay the chosen shape", run: ({ builder }) => builder.lay() },
  { keys: ["backspace"], does: "Lift the last piece", run: ({ builder }) => builder.back() },
  { keys: ["e"], does: "Next open end", run: ({ builder }) => builder.moveToNextEnd() },
  { keys: ["g"], does: "Close the loop", run: ({ builder }) => builder.closeLoop() },
  { keys: ["z", "ctrl+z"], does: "Undo", run: ({ builder }) => builder.edit({ type: "undo" }) },
  { keys: ["y", "ctrl+y", "ctrl+shift+z"], does: "Redo", run: ({ builder }) => builder.edit({ type: "redo" }) },
];

function shortcutFor({ session, builder, wheel }: Desk, { key, ctrlKey, metaKey, shiftKey }: KeyboardEvent) {
  const chord = (ctrlKey || metaKey ? `ctrl+${shiftKey ? "shift+" : ""}` : "") + key.toLowerCase();
  const building = builder.mode === "drive" ? [SWITCHING] : BUILDING;
  return [
    ...(wheel.car ? MOTORING : DRIVING),
    ...ANYWHERE,
    ...(may(session.railway.me, "builder") ? building : []),
  ].find(({ keys }) => keys.includes(chord));
}

export function listenForKeys(desk: Desk, signal: AbortSignal): void {
  // Space presses a button only for somebody who is moving about with Tab. For anybody else it has to stop the train.
  let tabbing = false;
  const press = (event: KeyboardEvent) => {
    tabbing ||= event.key === "Tab";
    if (event.key === "Escape" && !document.querySelector("dialog[open]")) {
      desk.pointer.hold(undefined);
      desk.builder.dismiss();
    }
    const shortcut = shortcutFor(desk, event);
    if (!shortcut || event.altKey || belongsToFocus(event, tabbing)) return;
    event.preventDefault();
    // Some browsers press the button as the key comes up, whatever was done as it went down.
    if (event.key === " " && event.target instanceof HTMLButtonElement) event.target.blur();
    // Otherwise the size would take the next Backspace, which is meant for the piece.
    if (event.target instanceof HTMLInputElement && event.target.type === "number") event.target.blur();
    if (!event.repeat || shortcut.repeats) shortcut.run(desk, event.key, event.code);
  };
  const point = () => {
    tabbing = false;
  };
  addEventListener("keydown", press, { signal });
  addEventListener("keyup", ({ code }) => desk.wheel.release(code), { signal });
  // A page that has lost the keyboard never hears a key come up.
  addEventListener("blur", () => desk.wheel.release(), { signal });
  document.addEventListener("visibilitychange", () => document.hidden && desk.wheel.release(), { signal });
  addEventListener("pointerdown", point, { signal });
}

function belongsToFocus({ target, key, ctrlKey, metaKey }: KeyboardEvent, tabbing: boolean): boolean {
  if (!(target instanceof Element)) return false;
  if (target.matches("dialog :is(input, select, textarea), .drawer input")) return true;
  if (document.querySelector("dialog[open]")) return key.toLowerCase() !== "x";
  // After typing a size, a letter lays the piece.
  if (target.matches("input[type=number]")) return !/^[a-z ]$/i.test(key) || ctrlKey || metaKey;
  if (target.matches(".sizes select")) return key.startsWith("Arrow");
  if (target.matches(".log")) return key.startsWith("Arrow");
  if (target instanceof HTMLInputElement) return key === "ArrowLeft" || key === "ArrowRight";
  return target instanceof HTMLButtonElement && key === " " && tabbing;
}

export function openKeys(member: Member | undefined): void {
  const list = (shortcuts: Shortcut[]) => {
    const lines = shortcuts.flatMap(({ keys, cap, does }) => [
      el("dt", {}, ...(cap ? [cap] : keys).map((key) => el("kbd", {}, KEY_CAPS[key] ?? key.toUpperCase()))),
      el("dd", {}, does),
    ]);
    return el("dl", { className: "keys" }, ...lines);
  };
  openDialog(
    "Keys",
    section("On a train", list(DRIVING)),
    section("In a car", list(MOTORING)),
    section("Anywhere", list(ANYWHERE)),
    may(member, "builder") && section("Building", list(BUILDING)),
  );
}
