// Measures of what a plan draws besides its track, which the scene and the map share.

import type { Backdrop, Label } from "../protocol";

/** Anything that a layer can hide. */
export type Shows = (part: { layer?: string | null }) => boolean;

export const LABEL_FONT = "system-ui, sans-serif";

/** In font heights: a letter's usual width, and how far a line of text reaches above and below its baseline. */
const LETTER_WIDTH = 0.6;
export const ASCENT = 1;
export const DESCENT = 0.3;

export function hasDrawing({ outlines = [], labels = [] }: Backdrop): boolean {
  return outlines.length + labels.length > 0;
}

/** A label's corners as `[x, z]`, clockwise from the top left. `width` is in font heights, and by default a guess. */
export function cornersOf(label: Label, width = LETTER_WIDTH * label.text.length): [number, number][] {
  const { position, heading = 0, size } = label;
  const [[x = 0, z = 0], cos, sin] = [position, size * Math.cos(heading), size * Math.sin(heading)];
  const at = (along: number, up: number): [number, number] => [x + along * cos - up * sin, z - along * sin - up * cos];
  return [at(0, ASCENT), at(width, ASCENT), at(width, -DESCENT), at(0, -DESCENT)];
}
