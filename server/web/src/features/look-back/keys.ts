// The keys while looking back. They take the place of the driving keys. One table gives both the keys and their help.

import type { Playback } from "../../model/look-back/playback";
import type { MessageId } from "../../text/messages";
import { hasPanel, panelHasKeys } from "../../ui/panels";

const STEP_S = { short: 5, long: 60 };

interface PlaybackKey {
  /** As `KeyboardEvent.key`, in lower case. The first of two goes back, or down. */
  keys: string[];
  does: MessageId;
  run(playback: Playback, direction: 1 | -1, event: KeyboardEvent): void;
}

export const PLAYBACK_KEYS: PlaybackKey[] = [
  { keys: [" "], does: "look-back-key-play", run: (playback, _, { repeat }) => repeat || playback.toggle() },
  {
    keys: ["arrowleft", "arrowright"],
    does: "look-back-key-step",
    run: (playback, direction, { shiftKey }) =>
      playback.seek(playback.position.value + direction * (shiftKey ? STEP_S.long : STEP_S.short)),
  },
  { keys: ["arrowdown", "arrowup"], does: "look-back-key-speed", run: (playback, way) => playback.changeSpeed(way) },
  { keys: [",", "."], does: "look-back-key-mark", run: (playback, direction) => playback.jump(direction) },
  { keys: ["home", "end"], does: "look-back-key-end", run: (playback, way) => playback.seek(way * Infinity) },
  { keys: ["escape"], does: "look-back-now", run: (playback) => playback.close() },
];

export function listenForPlaybackKeys(playback: Playback): void {
  // Somebody who is moving about with Tab needs Space for buttons, and the arrows for the schematic.
  let tabbing = false;
  const belongsElsewhere = ({ key, target }: KeyboardEvent) => {
    const isIn = (selector: string) => target instanceof Element && target.matches(selector);
    if (key === "Escape") return hasPanel.value;
    if (panelHasKeys() || isIn("select, textarea, input:not([type=range])")) return true;
    return tabbing && (isIn("[role=application]") || (key === " " && isIn("button")));
  };
  const press = (event: KeyboardEvent) => {
    tabbing ||= event.key === "Tab";
    const key = event.key?.toLowerCase();
    const found = PLAYBACK_KEYS.find(({ keys }) => keys.includes(key));
    if (!found || event.altKey || event.ctrlKey || event.metaKey || belongsElsewhere(event)) return;
    event.stopPropagation();
    event.preventDefault();
    // Some browsers press the button as the key comes up, whatever was done as it went down.
    if (key === " " && event.target instanceof HTMLButtonElement) event.target.blur();
    found.run(playback, key === found.keys[0] ? -1 : 1, event);
  };
  addEventListener("keydown", press, { capture: true, signal: playback.closed });
  addEventListener("pointerdown", () => (tabbing = false), { signal: playback.closed });
}
