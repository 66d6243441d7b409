// Short texts pinned to things, laid out so that none covers another.

import { inkOn } from "../state/vehicles";
import type { Point, Projection } from "./surface";

export const TAG_HEIGHT = 18;
/** More would hide the track. */
const MOST_TAGS = 80;
const WIDEST = 180;

export interface Tag {
  at: Point;
  text: string;
  /** As `#rrggbb`. */
  colour: string;
  outline?: string;
  /** Where it may go, best first: in its own heights below the point. */
  rows: number[];
}

export interface Box extends Point {
  width: number;
}

/** Earlier tags have the first choice, and one that finds no room is left out. */
export function arrange(tags: Tag[], view: Projection, taken: Box[], measure: (text: string) => number): [Tag, Box][] {
  const placed: [Tag, Box][] = [];
  const boxes = [...taken];
  for (const tag of tags) {
    const { at } = tag;
    if (placed.length === MOST_TAGS) break;
    if (at.x < 0 || at.x > view.width || at.y < 0 || at.y > view.height) continue;
    const width = Math.min(Math.max(measure(tag.text) + 9, TAG_HEIGHT - 2), WIDEST);
    const x = Math.min(Math.max(at.x, width / 2), view.width - width / 2);
    const isFree = (y: number) =>
      y > TAG_HEIGHT / 2 &&
      boxes.every((box) => Math.abs(box.x - x) >= (box.width + width) / 2 || Math.abs(box.y - y) >= TAG_HEIGHT);
    const y = tag.rows.map((row) => at.y + row * (TAG_HEIGHT + 2)).find(isFree);
    if (y === undefined) continue;
    boxes.push({ x, y, width });
    placed.push([tag, { x, y, width }]);
  }
  return placed;
}

export function paintTags(brush: CanvasRenderingContext2D, view: Projection, tags: Tag[], taken: Box[]): void {
  brush.font = "600 12px system-ui, sans-serif";
  brush.textAlign = "center";
  brush.textBaseline = "middle";
  brush.lineWidth = 1.5;
  const placed = arrange(tags, view, taken, (text) => brush.measureText(text).width);
  for (const [{ at, colour, outline }, { x, y }] of placed) {
    brush.strokeStyle = outline ?? colour;
    brush.beginPath();
    brush.moveTo(at.x, at.y);
    brush.lineTo(x, y);
    brush.stroke();
  }
  for (const [{ text, colour, outline }, { x, y, width }] of placed) {
    brush.beginPath();
    brush.roundRect(x - width / 2, y - TAG_HEIGHT / 2, width, TAG_HEIGHT, 5);
    brush.fillStyle = colour;
    brush.fill();
    brush.strokeStyle = outline ?? colour;
    brush.stroke();
    brush.fillStyle = inkOn(colour);
    brush.fillText(text, x, y + 0.5, width - 6);
  }
}
