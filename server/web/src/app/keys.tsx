// Driving and building from the keyboard. One table gives both the keys and their help.

import { Fragment } from "preact";
import { TOY_PIECES } from "../features/build/toy/pieces";
import type { OpenLayout } from "../features/context";
import { useLayout } from "../features/context";
import { deskTab } from "../features/desk-address";
import { PLAYBACK_KEYS } from "../features/look-back/keys";
import { Search } from "../features/search/search";
import type { Input } from "../model/driving/car-controls";
import { joins, outermost } from "../model/driving/couplings";
import { may } from "../protocol/roles";
import type { MessageId } from "../text/messages";
import { t } from "../text/messages";
import { Section } from "../ui/lists";
import { closeTopPanel, Panel, panelHasKeys, showPanel } from "../ui/panels";

interface Shortcut {
  /** As `KeyboardEvent.key`, in lower case, after `ctrl+` and `shift+` where Control or Command is held. */
  keys: string[];
  does: MessageId;
  /** For the help, in place of one for each key. */
  cap?: string;
  repeats?: true;
  /** `code` is the key itself, which comes up under the same name whatever Shift does meanwhile. */
  run(layout: OpenLayout, key: string, code: string): void;
}

const KEY_CAPS: Record<string, string> = {
  arrowup: "↑",
  arrowdown: "↓",
  arrowleft: "←",
  arrowright: "→",
  backspace: "⌫",
  escape: "Esc",
};

const notch = ({ controls }: OpenLayout, steps: number) =>
  controls.setThrottle(controls.throttle + (steps * controls.range) / 20);

const ON_A_TRAIN: Shortcut[] = [
  { keys: ["arrowup", "w"], does: "key-faster", repeats: true, run: (layout) => notch(layout, 1) },
  { keys: ["arrowdown", "s"], does: "key-slower", repeats: true, run: (layout) => notch(layout, -1) },
  { keys: [" ", "x"], does: "stop", run: ({ controls }) => controls.act("stop") },
  { keys: ["r"], does: "key-direction", run: ({ controls }) => controls.setReversed(!controls.reversed) },
  { keys: ["f"], does: "shunt-help", run: ({ controls }) => controls.setShunting(!controls.shunting) },
  { keys: ["arrowleft", "a"], does: "nudge-back", run: ({ controls }) => controls.nudge(-1) },
  { keys: ["arrowright", "d"], does: "nudge-forward", run: ({ controls }) => controls.nudge(1) },
  { keys: ["t"], does: "key-throw", run: ({ lookout }) => lookout.throwNext() },
  { keys: ["k"], does: "couple", run: ({ lookout }) => lookout.work(lookout.couplings.find(joins)) },
  { keys: ["u"], does: "key-uncouple-last", run: ({ lookout }) => lookout.work(outermost(lookout.couplings)) },
  {
    keys: [..."123456789"],
    cap: "1–9",
    does: "key-uncouple-behind",
    run: ({ lookout }, key) => lookout.work(lookout.couplings.find((it) => !joins(it) && it.gap === Number(key))),
  },
  { keys: ["h"], does: "horn", run: ({ controls }) => controls.act("horn") },
  { keys: ["q"], does: "lights", run: ({ controls }) => controls.switchLights() },
  { keys: ["j"], does: "jump", run: ({ controls }) => controls.act("jump") },
  { keys: ["n"], does: "key-next-train", run: ({ controls }) => controls.pickNext() },
];

const holding =
  (input: Input): Shortcut["run"] =>
  ({ carControls }, _, code) =>
    carControls.press(code, input);

/** These take the place of the train's for as long as a car is picked. */
const IN_A_CAR: Shortcut[] = [
  { keys: ["arrowleft", "a"], does: "car-input-left", run: holding("left") },
  { keys: ["arrowright", "d"], does: "car-input-right", run: holding("right") },
  { keys: [" ", "arrowup", "w"], does: "key-accelerate", run: holding("go") },
  { keys: ["arrowdown", "s"], does: "key-brake", run: holding("brake") },
  { keys: ["x"], does: "car-park", run: ({ carControls }) => carControls.leave("parkCar") },
  { keys: ["r"], does: "car-send", run: ({ carControls }) => carControls.leave("selfDrive") },
  { keys: ["n"], does: "key-next-car", run: ({ carControls }) => carControls.pickNext() },
];

const ANYWHERE: Shortcut[] = [
  {
    keys: ["v"],
    does: "key-car",
    run: ({ carControls }) => (carControls.car ? carControls.pick(undefined) : carControls.pickNext()),
  },
  { keys: ["c"], does: "key-camera", run: ({ stage }) => stage.nextCamera() },
  { keys: ["m"], does: "view-map", run: ({ stage }) => stage.toggleMap() },
  { keys: ["/"], does: "search", run: () => showPanel(<Search />, { name: "search" }) },
  { keys: ["?"], does: "key-help", run: () => showPanel(<KeyHelp />) },
];

const lay =
  (shape: keyof typeof TOY_PIECES) =>
  ({ builder }: OpenLayout) =>
    builder.lay(builder.mode === "toy" ? TOY_PIECES[shape] : builder.choiceOf(shape));

const SWITCHING: Shortcut = {
  keys: ["b"],
  does: "key-build",
  run: ({ builder }) => builder.setMode(builder.mode === "drive" ? "build" : "drive"),
};

/** None of these is a driving key, so a train can be driven meanwhile. */
const BUILDING: Shortcut[] = [
  SWITCHING,
  { keys: ["i"], does: "lay-left", run: lay("left") },
  { keys: ["o"], does: "lay-straight", run: lay("straight") },
  { keys: ["p"], does: "lay-right", run: lay("right") },
  { keys: ["l"], does: "key-lay", run: ({ builder }) => builder.lay() },
  { keys: ["backspace"], does: "key-back", run: ({ builder }) => builder.back() },
  { keys: ["e"], does: "key-next-end", run: ({ builder }) => builder.moveToNextEnd() },
  { keys: ["g"], does: "build-close-loop", run: ({ builder }) => builder.closeLoop() },
  { keys: ["z", "ctrl+z"], does: "undo", run: ({ builder }) => builder.edit({ type: "undo" }) },
  { keys: ["y", "ctrl+y", "ctrl+shift+z"], does: "redo", run: ({ builder }) => builder.edit({ type: "redo" }) },
];

function shortcutFor(
  { railway, builder, carControls }: OpenLayout,
  { key, ctrlKey, metaKey, shiftKey }: KeyboardEvent,
) {
  const chord = (ctrlKey || metaKey ? `ctrl+${shiftKey ? "shift+" : ""}` : "") + key.toLowerCase();
  const building = builder.mode === "drive" ? [SWITCHING] : BUILDING;
  const all = [
    ...(carControls.car ? IN_A_CAR : ON_A_TRAIN),
    ...ANYWHERE,
    ...(may(railway.me, "builder") ? building : []),
  ];
  return all.find(({ keys }) => keys.includes(chord));
}

export function listenForKeys(layout: OpenLayout): void {
  const { session, pointer, builder, carControls } = layout;
  const { signal } = session;
  // Space presses a button only for somebody who is moving about with Tab. For anybody else it has to stop the train.
  let tabbing = false;
  const press = (event: KeyboardEvent) => {
    tabbing ||= event.key === "Tab";
    if (event.key === "Escape" && (pointer.held || !closeTopPanel())) {
      pointer.hold(undefined);
      builder.dismiss();
    }
    // No train is in sight on the desk, whose parts have keys of their own.
    if (deskTab.value) return;
    // A field that the browser fills in sends events that have no key.
    const shortcut = event.key && shortcutFor(layout, event);
    if (!shortcut || event.altKey || belongsToFocus(event, tabbing)) return;
    event.preventDefault();
    // Some browsers press the button as the key comes up, whatever was done as it went down.
    if (event.key === " " && event.target instanceof HTMLButtonElement) event.target.blur();
    // Otherwise the size would take the next Backspace, which is meant for the piece.
    if (event.target instanceof HTMLInputElement && event.target.type === "number") event.target.blur();
    if (!event.repeat || shortcut.repeats) shortcut.run(layout, event.key, event.code);
  };
  addEventListener("keydown", press, { signal });
  addEventListener("keyup", ({ code }) => carControls.release(code), { signal });
  // A page that has lost the keyboard never hears a key come up.
  addEventListener("blur", () => carControls.release(), { signal });
  document.addEventListener("visibilitychange", () => document.hidden && carControls.release(), { signal });
  addEventListener("pointerdown", () => (tabbing = false), { signal });
}

/** The focus may have moved since the key went down, as it does to the chat's field. */
function belongsToFocus({ key, ctrlKey, metaKey }: KeyboardEvent, tabbing: boolean): boolean {
  const target = document.activeElement ?? document.body;
  if (target.matches(".panel :is(input, select, textarea)")) return true;
  if (panelHasKeys()) return key.toLowerCase() !== "x";
  // After typing a size, a letter lays the piece.
  if (target.matches("input[type=number]")) return !/^[a-z ]$/i.test(key) || ctrlKey || metaKey;
  if (target.matches("select")) return key.startsWith("Arrow");
  if (target instanceof HTMLInputElement) return key === "ArrowLeft" || key === "ArrowRight";
  return target instanceof HTMLButtonElement && key === " " && tabbing;
}

export function KeyHelp() {
  const { railway } = useLayout();
  const capOf = (key: string) =>
    key === " "
      ? t("key-cap-space")
      : (KEY_CAPS[key] ??
        key
          .toUpperCase()
          .replace("CTRL+", `${t("key-cap-control")} `)
          .replace("SHIFT+", "⇧ "));
  const list = (title: MessageId, shortcuts: Omit<Shortcut, "run">[]) => (
    <Section title={t(title)}>
      <dl class="keys">
        {shortcuts.map(({ keys, cap, does }) => (
          <Fragment key={does}>
            <dt>
              {(cap ? [cap] : keys).map((key) => (
                <kbd key={key}>{capOf(key)}</kbd>
              ))}
            </dt>
            <dd>{t(does)}</dd>
          </Fragment>
        ))}
      </dl>
    </Section>
  );
  return (
    <Panel title={t("keys")}>
      {list("keys-train", ON_A_TRAIN)}
      {list("keys-car", IN_A_CAR)}
      {list("keys-anywhere", ANYWHERE)}
      {may(railway.me, "builder") && list("keys-building", BUILDING)}
      {list("look-back-looking", PLAYBACK_KEYS)}
    </Panel>
  );
}
