// The map's colours. A train has the same one there and in the cab.

import type { TrainState } from "../protocol";

export const INK = {
  board: "#14201c",
  open: "#b9c9bf",
  closed: "#4a5b53",
  buffer: "#e9a23b",
  knob: "#e5483c",
  text: "#f6f1e4",
  marked: "#ffd15c",
};

const TRAIN_COLOURS = ["#5db8ff", "#7ddc7a", "#ff9d57", "#d79bff", "#4fe0cf", "#ff8fb3", "#e3e36a", "#9fa8ff"];

export function trainColour({ handle }: TrainState): string {
  return TRAIN_COLOURS[handle % TRAIN_COLOURS.length] ?? INK.text;
}
