// Paints the building works: open ends, the ghost of an edit, and where the pointers are.

import { choose, hashText } from "../../geometry/noise";
import { bufferStops } from "../../geometry/track-index";
import { groundLevel } from "../../geometry/track-places";
import { add, addScaled, cross, normalize, subtract, type Vector } from "../../geometry/vector";
import type { Builder } from "../../model/building/builder";
import type { Foresight } from "../../model/building/ghost";
import { bearingOf } from "../../model/building/sites";
import type { Pin, Sketch, Target } from "../../model/pointer";
import type { Railway } from "../../model/railway/railway";
import type { Edge, Node } from "../../protocol";
import { INK } from "./ink";
import type { Point, Projection } from "./surface";
import type { Tag } from "./tags";

type Brush = CanvasRenderingContext2D;

/** In metres. */
const TRACK_WIDTH = 2.9;
const POSTS_APART = 8;
const LEAST_POST = 0.5;
/** In pixels a metre. From further off, marks would hide the track. */
const MARKING_SCALE = 0.4;
const CURSOR_COLOURS = ["#f78fb3", "#7cc4e8", "#c9a6f0", "#ffa45c", "#b8e986", "#6fe3d2"] as const;

const RING = "M7 0a7 7 0 1 0-14 0a7 7 0 1 0 14 0";
const ARROW = "M7 0h24m-8-7l8 7l-8 7";
const CURSOR = "M0 0l3 17l4.5-6l7.5-1.5z";

/** The working end has an arrow only if no ghost shows the way, since it would hide a short one. */
export function paintOpenEnds(
  brush: Brush,
  view: Projection,
  { track }: Railway,
  { site, mode }: Builder,
  arrow: boolean,
): void {
  if (!track) return;
  paintDots(brush, view, bufferStops(track).values(), mode === "toy" ? 8 : 6, INK.end);
  const bearing = site && bearingOf(track, site);
  if (bearing) paintMark(brush, view, bearing.position, arrow ? bearing.outward : undefined, INK.marked, true);
}

export function paintJoints(brush: Brush, view: Projection, { track }: Railway): void {
  paintDots(brush, view, track?.nodes ?? [], 4, INK.text);
}

function paintDots(
  brush: Brush,
  view: Projection,
  nodes: Iterable<Pick<Node, "position">>,
  radius: number,
  colour: string,
): void {
  const dots = new Path2D();
  for (const { position } of nodes) {
    const at = view.project(position);
    if (!at || at.x < 0 || at.y < 0 || at.x > view.width || at.y > view.height) continue;
    const size = view.pixelsPerMetre(position) < MARKING_SCALE ? radius / 2 : radius;
    dots.moveTo(at.x + size, at.y);
    dots.arc(at.x, at.y, size, 0, 2 * Math.PI);
  }
  outline(brush, dots, colour);
}

/** New track is pale, or red if it would be refused. Track that would go, or that is in the way, is marked too. */
export function paintGhost(brush: Brush, view: Projection, { track }: Railway, { change, problem }: Foresight): void {
  const culprit = problem?.code === "track_collision" ? problem.objId : undefined;
  const lifted = new Set(change.added.edges.length === 0 ? change.removed : []);
  const marked = track?.edges.filter(({ piece }) => piece === culprit || lifted.has(piece)) ?? [];
  paintEdges(brush, view, marked, INK.buffer, Infinity);
  paintEdges(brush, view, change.added.edges, problem ? INK.refused : INK.ghost, groundLevel(track));
}

/** Posts down to the `ground` show how high they are. */
function paintEdges(brush: Brush, view: Projection, edges: Edge[], colour: string, ground: number): void {
  const [lines, posts] = [new Path2D(), new Path2D()];
  let width = 5;
  for (const { geometry, length } of edges) {
    const samples = geometry?.trackCoordinates ?? [];
    const stride = Math.ceil((POSTS_APART * samples.length) / length);
    let last: Point | undefined;
    for (const [index, sample] of samples.entries()) {
      const at = view.project(sample);
      if (at && last) lines.lineTo(at.x, at.y);
      else if (at) lines.moveTo(at.x, at.y);
      last = at;
      const [x = 0, y = 0, z = 0] = sample;
      const foot =
        y > ground + LEAST_POST && (samples.length - 1 - index) % stride === 0 && view.project([x, ground, z]);
      if (at && foot) posts.addPath(new Path2D(`M${at.x} ${at.y}L${foot.x} ${foot.y}`));
    }
    if (samples[0]) width = Math.min(Math.max(width, TRACK_WIDTH * view.pixelsPerMetre(samples[0])), 40);
  }
  brush.save();
  const stroke = (path: Path2D, strokeStyle: string, lineWidth: number, globalAlpha: number) => {
    Object.assign(brush, { strokeStyle, lineWidth, globalAlpha, lineCap: "butt", lineJoin: "round" });
    brush.stroke(path);
  };
  stroke(posts, colour, 1.5, 0.7);
  stroke(lines, INK.board, width + 3, 0.3);
  stroke(lines, colour, width, 0.8);
  brush.setLineDash([2, Math.max(width / 2, 4)]);
  stroke(lines, INK.board, width * 0.7, 0.35);
  brush.restore();
}

/** The ghost of a road, as wide as it will be, with a dot at each of its points. */
export function paintSketch(brush: Brush, view: Projection, { points, bands }: Sketch): void {
  const band = new Path2D();
  for (const { line, width } of bands) {
    const ribs = line.map((middle, index) => {
      const way = subtract(line[index + 1] ?? middle, line[index - 1] ?? middle);
      const right = normalize(cross(way, [0, 1, 0]), [0, 0, 1]);
      return [-0.5, 0.5].map((side) => view.project(addScaled(middle, right, side * width)));
    });
    for (const [index, [left, right]] of ribs.entries()) {
      const corners = [right, left, ...(ribs[index + 1] ?? [])].filter((corner) => corner !== undefined);
      if (corners.length === 4) band.addPath(new Path2D(`M${corners.map(({ x, y }) => `${x} ${y}`).join("L")}z`));
    }
  }
  brush.fillStyle = `${INK.ghost}b0`;
  brush.fill(band);
  const dots = points.map((position) => ({ position }));
  paintDots(brush, view, dots, 5, INK.marked);
}

export function paintTarget(brush: Brush, view: Projection, { position, arrow }: Target): void {
  paintMark(brush, view, position, arrow, INK.text, false);
}

/** Returns the tags of those that have a text. */
export function paintPins(brush: Brush, view: Projection, pins: Pin[]): Tag[] {
  return pins.flatMap(({ position, arrow, text }) => {
    paintMark(brush, view, position, arrow, INK.route, false);
    const at = view.project(position);
    return at && text ? [{ at, text, colour: INK.route, essential: true, rows: [-1.2, 1.2, -2.2, 2.2] }] : [];
  });
}

function paintMark(
  brush: Brush,
  view: Projection,
  position: Vector,
  arrow: Vector | undefined,
  colour: string,
  filled: boolean,
): void {
  const [at, ahead] = [view.project(position), view.project(arrow ? add(position, arrow) : position)];
  if (!at || !ahead) return;
  brush.save();
  brush.translate(at.x, at.y);
  brush.rotate(Math.atan2(ahead.y - at.y, ahead.x - at.x));
  const shape = new Path2D(arrow ? RING + ARROW : RING);
  for (const [strokeStyle, lineWidth] of [[INK.board, 6] as const, [colour, 3] as const]) {
    Object.assign(brush, { strokeStyle, lineWidth, fillStyle: colour, lineCap: "round", lineJoin: "round" });
    brush.stroke(shape);
  }
  if (filled) brush.fill(new Path2D(RING));
  brush.restore();
}

/** The other builders, each as a tag whose point is their cursor. */
export function cursorTags({ cursors, present, me }: Railway, view: Projection): Tag[] {
  return [...cursors].flatMap(([member, position]) => {
    const [at, text] = [view.project(position), present.get(member)?.name];
    if (!at || !text || member === me?.id) return [];
    return [{ at, text, colour: choose(CURSOR_COLOURS, hashText(member)), rows: [1.2, 2.2, -0.8], aside: 1 }];
  });
}

export function paintCursor(brush: Brush, { at, colour }: Tag): void {
  const arrow = new Path2D();
  arrow.addPath(new Path2D(CURSOR), { e: at.x, f: at.y });
  outline(brush, arrow, colour);
}

function outline(brush: Brush, shape: Path2D, fillStyle: string): void {
  Object.assign(brush, { fillStyle, strokeStyle: INK.board, lineWidth: 2, lineJoin: "round" });
  brush.fill(shape);
  brush.stroke(shape);
}
