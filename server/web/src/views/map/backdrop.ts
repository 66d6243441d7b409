// A plan's outlines and labels, under the track. What is out of sight, or finer than a pixel, is not painted.

import { cornersOf, LABEL_FONT, type Shows } from "../../geometry/drawing";
import { diagonal, type Extent, isEmpty, overlap, spanning, union } from "../../geometry/extent";
import type { Backdrop, Label, Outline } from "../../protocol";
import { INK } from "../overlay/ink";
import type { Easel } from "./painting";

/** In pixels. Text is set in one size and scaled, since a change of font is slow. */
const FONT_SIZE = 32;
const SMALLEST_TEXT = 3;
/** A drawing is fitted with the track unless it would make the picture this many times as large. */
const MOST_SURROUND = 1.5;

const measured = new WeakMap<Outline | Label, Extent>();
const wholes = new WeakMap<Backdrop, Extent>();

function partExtent(part: Outline | Label): Extent {
  const extent = measured.get(part) ?? spanning("points" in part ? part.points : cornersOf(part));
  measured.set(part, extent);
  return extent;
}

/** What the map should show of a plan whose track takes up that extent. */
export function withDrawing(track: Extent, backdrop: Backdrop): Extent {
  const { outlines = [], labels = [] } = backdrop;
  const drawing = wholes.get(backdrop) ?? union([...outlines, ...labels].map(partExtent));
  wholes.set(backdrop, drawing);
  const both = union([track, drawing]);
  return isEmpty(track) || diagonal(both) < MOST_SURROUND * diagonal(track) ? both : track;
}

export function paintBackdrop(easel: Easel, { outlines = [], labels = [] }: Backdrop, shows: Shows, area: Extent) {
  const isSeen = (part: Outline | Label) => shows(part) && overlap(partExtent(part), area);
  paintOutlines(easel, outlines.filter(isSeen));
  paintLabels(easel, labels.filter(isSeen));
}

function paintOutlines({ brush, viewport }: Easel, outlines: Outline[]): void {
  brush.beginPath();
  for (const { points } of outlines) {
    let last: { x: number; y: number } | undefined;
    for (const [index, [east = 0, south = 0]] of points.entries()) {
      const at = viewport.project([east, 0, south]);
      if (!last) brush.moveTo(at.x, at.y);
      else if (index === points.length - 1 || Math.hypot(at.x - last.x, at.y - last.y) > 1) brush.lineTo(at.x, at.y);
      else continue;
      last = at;
    }
  }
  brush.strokeStyle = INK.outline;
  // A line of one device pixel has no joins to work out, and is many times quicker.
  brush.lineWidth = 1 / brush.getTransform().a;
  brush.stroke();
}

function paintLabels({ brush, viewport }: Easel, labels: Label[]): void {
  brush.font = `${FONT_SIZE}px ${LABEL_FONT}`;
  brush.fillStyle = INK.label;
  for (const { text, position, heading = 0, size } of labels) {
    const pixels = size * viewport.scale;
    if (pixels < SMALLEST_TEXT) continue;
    const { x, y } = viewport.project([position[0] ?? 0, 0, position[1] ?? 0]);
    brush.save();
    brush.translate(x, y);
    brush.rotate(-heading);
    brush.scale(pixels / FONT_SIZE, pixels / FONT_SIZE);
    brush.fillText(text, 0, 0);
    brush.restore();
  }
}
