// Short texts pinned to things, laid out so that none covers another.

import { inkOn } from "../../ui/colours";
import type { Point, Projection } from "./surface";

const TAG_HEIGHT = 18;
/** In square pixels of the picture. More tags would hide the track. */
const AREA_PER_TAG = 28_000;
const FEWEST_TAGS = 6;
const LONGEST = 24;

export interface Tag {
  at: Point;
  text: string;
  /** As `#rrggbb`. */
  colour: string;
  outline?: string;
  /** Where it may go, best first: in its own heights below the point. */
  rows: number[];
  /** Puts it to the left (-1) or the right (1) of the point. */
  aside?: number;
  /** Whether it keeps off vehicles and knobs, as well as off other tags. */
  shy?: boolean;
  /** Whether it is shown however many others there are. */
  essential?: boolean;
  /** What to try if it finds no room. */
  fallback?: Tag;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** What tags must not cover: `taken` holds for all of them, and `busy` for the shy. */
export interface Room {
  taken: Box[];
  busy: Box[];
}

/** Earlier tags have the first choice, and one that finds no room is left out. */
export function arrange(tags: Tag[], view: Projection, room: Room, measure: (text: string) => number): [Tag, Box][] {
  const placed: [Tag, Box][] = [];
  const taken = [...room.taken];
  const most = Math.max((view.width * view.height) / AREA_PER_TAG, FEWEST_TAGS);
  const place = (tag: Tag): [Tag, Box] | undefined => {
    const { at, aside = 0, fallback } = tag;
    if (at.x < 0 || at.x > view.width || at.y < 0 || at.y > view.height) return fallback && place(fallback);
    const width = Math.max(measure(shortened(tag.text)) + 9, TAG_HEIGHT - 2);
    const x = Math.min(Math.max(at.x + aside * (width / 2 + 8), width / 2), view.width - width / 2);
    const box = tag.rows
      .map((row) => ({ x, y: at.y + row * (TAG_HEIGHT + 2), width, height: TAG_HEIGHT }))
      .find((box) => box.y > TAG_HEIGHT / 2 && isClear(box, taken) && (!tag.shy || isClear(box, room.busy)));
    return box ? [tag, box] : fallback && place(fallback);
  };
  for (const tag of tags) {
    const found = (placed.length < most || tag.essential) && place(tag);
    if (!found) continue;
    placed.push(found);
    taken.push(found[1]);
  }
  return placed;
}

/** What is in the middle of the picture is what the member is looking at. */
export function nearestFirst(tags: Tag[], { width, height }: Projection): Tag[] {
  const offCentre = ({ at }: Tag) => Math.hypot(at.x / width - 0.5, at.y / height - 0.5);
  return tags.sort((one, other) => offCentre(one) - offCentre(other));
}

export function shortened(text: string): string {
  const letters = [...text];
  return letters.length > LONGEST ? `${letters.slice(0, LONGEST - 1).join("")}…` : text;
}

export function isClear({ x, y, width, height }: Box, others: Box[]): boolean {
  return others.every(
    (it) => Math.abs(it.x - x) >= (it.width + width) / 2 || Math.abs(it.y - y) >= (it.height + height) / 2,
  );
}

export function paintTags(brush: CanvasRenderingContext2D, view: Projection, tags: Tag[], room: Room): void {
  brush.font = "600 12px system-ui, sans-serif";
  brush.textAlign = "center";
  brush.textBaseline = "middle";
  brush.lineWidth = 1.5;
  const placed = arrange(tags, view, room, (text) => brush.measureText(text).width);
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
    brush.fillText(shortened(text), x, y + 0.5);
  }
}
