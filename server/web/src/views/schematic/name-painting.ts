// Paints the names of locations, tracks and turnouts, as far as there is room for them.

import { turnoutName } from "../../model/words/names";
import { INK, spotColour } from "../overlay/ink";
import type { Point } from "../overlay/surface";
import { shortened } from "../overlay/tags";
import { pointOf } from "./diagram";
import type { LabelPlacer } from "./label-placer";
import { clamp, fontOf, type PaintContext, strokeLines, trackWidthOf } from "./painting";
import type { HitBox } from "./targets";

/** In pixels a grid unit: from where each kind of name is shown. */
const SPOT_SCALE = 12;
const TURNOUT_SCALE = 30;

function setFont(brush: CanvasRenderingContext2D, pixels: number, weight?: number): void {
  Object.assign(brush, { font: fontOf(pixels, weight), textAlign: "center", textBaseline: "middle" });
}

/** Each is in a gap of a rule as wide as the location. A name stays in sight for as long as some of its rule does. */
export function paintLocations({ brush, viewport, diagram, railway }: PaintContext, placer: LabelPlacer): void {
  const height = clamp(viewport.cell * 0.85, 11, 19);
  setFont(brush, height, 700);
  for (const { id, name: drawn, at: point, width: units } of diagram.schematic.locations) {
    const name = shortened(railway.operations.locations.get(id)?.name ?? drawn);
    const [at, half] = [viewport.project(pointOf(point)), (units * viewport.scale) / 2];
    const [left, right, width] = [at.x - half, at.x + half, brush.measureText(name).width + 10];
    if (right < 0 || left > viewport.width) continue;
    const x = clamp(at.x, Math.min(width / 2, right), Math.max(viewport.width - width / 2, left));
    const boxes = [0, -1, 1].map((row) => ({ x, y: at.y + row * height, width, height }));
    const box = placer.addName(boxes) ?? placer.addName(boxes, true);
    if (!box) continue;
    const { y } = box;
    const rules = [left, right].flatMap((end): [Point, Point][] =>
      Math.abs(end - x) > width / 2
        ? [
            [
              { x: x + (Math.sign(end - x) * width) / 2, y },
              { x: end, y },
            ],
          ]
        : [],
    );
    brush.setLineDash([1, 5]);
    strokeLines(brush, rules, INK.marked, 1);
    brush.setLineDash([]);
    Object.assign(brush, { fillStyle: INK.marked, strokeStyle: INK.board, lineWidth: 4 });
    brush.strokeText(name, x, y);
    brush.fillText(name, x, y);
  }
}

/** Over its track, or else under or on it. Where tracks are close, one under it would seem to be the next track's. */
export function paintSpotNames({ brush, viewport, diagram, railway }: PaintContext, placer: LabelPlacer): HitBox[] {
  if (viewport.spacing < SPOT_SCALE) return [];
  const height = clamp(viewport.cell * 0.55, 10, 14);
  const aside = height / 2 + trackWidthOf(viewport) / 2 + 3;
  const sides = viewport.spacing > 2.4 * aside ? [-aside, aside] : [-aside];
  setFont(brush, height);
  return [...railway.spots.values()].flatMap(({ id, name, kind, edges, location }): HitBox[] => {
    const run = diagram.longestRun(edges);
    const at = run && viewport.project(run.at);
    if (!run || !at || !viewport.shows(at, -100)) return [];
    const text = shortened(withoutPrefix(name, railway.operations.locations.get(location ?? "")?.name));
    const width = brush.measureText(text).width + 4;
    const length = run.length * viewport.scale;
    const shifts = [0, -0.25, 0.25, -0.5, 0.5].map((share) => share * Math.min(width, length));
    const beside = sides.flatMap((down) => shifts.map((right) => ({ x: at.x + right, y: at.y + down, width, height })));
    const box = placer.addName(beside) ?? placer.addName(width < length ? [{ ...at, width, height }] : [], true);
    if (!box) return [];
    brush.fillStyle = INK.board;
    if (box.y === at.y) brush.fillRect(box.x - width / 2, box.y - height * 0.4, width, height * 0.8);
    brush.fillStyle = spotColour(kind);
    brush.fillText(text, box.x, box.y + 0.5);
    return [{ ...box, target: { kind: "spot", id } }];
  });
}

/** The location's name is over it already. */
function withoutPrefix(name: string, location: string | undefined): string {
  const rest = location && name.startsWith(`${location} `) ? name.slice(location.length + 1) : "";
  return rest.length > 0 ? rest : name;
}

export function paintTurnoutNames(
  { brush, viewport, railway }: PaintContext,
  placer: LabelPlacer,
  switches: HitBox[],
): void {
  if (viewport.cell < TURNOUT_SCALE) return;
  const height = 11;
  setFont(brush, height, 400);
  brush.fillStyle = INK.label;
  for (const { target, x, y } of switches) {
    if (target.kind !== "turnout") continue;
    const name = shortened(turnoutName(railway, target.id));
    const width = brush.measureText(name).width + 4;
    const boxes = [0, -0.4, 0.4].flatMap((aside) =>
      [-14, 14].map((down) => ({ x: x + aside * width, y: y + down, width, height })),
    );
    const box = placer.addName(boxes);
    if (box) brush.fillText(name, box.x, box.y);
  }
}
