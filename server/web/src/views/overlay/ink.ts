// The colours of the map, and of what is written over the map and the scene.

import type { Aspect, SpotKind } from "../../protocol";

export const INK = {
  board: "#14201c",
  open: "#b9c9bf",
  closed: "#4a5b53",
  outline: "#47687a",
  label: "#8fb0c2",
  buffer: "#e9a23b",
  knob: "#e5483c",
  locked: "#7d8894",
  text: "#f6f1e4",
  marked: "#ffd15c",
  couple: "#58d68a",
  end: "#5fd0ff",
  ghost: "#dff6ff",
  refused: "#ff3b30",
  route: "#4fe3d0",
};

export const ASPECT_INK: Record<Aspect, string> = { red: "#ff3b30", yellow: "#ffc61a", green: "#2fe673" };

const SPOT_COLOURS: Partial<Record<SpotKind, string>> = {
  industry: "#e0a86b",
  platform: "#c9a6f0",
  interchange: "#8fdc9a",
  staging: "#f09ab8",
};

export function spotColour(kind: SpotKind = "industry"): string {
  return SPOT_COLOURS[kind] ?? "#7cc4e8";
}
