// Where a switch's blades and lever are, worked out from its edges alone, so that any piece has them.
// Wherever edges part from one node, the two outermost rails are fixed and every other rail begins with a blade.

import type { Vector3 } from "three";
import type { Switch } from "../../../protocol";
import type { Grid } from "../kit/grid";
import { SIDES } from "../kit/model";
import type { Line, Station } from "./line";
import { distanceInPlan, type Plan } from "./plan";

/** Blades run from where the routes begin to part until they are this far apart, in metres. */
const TIP_GAP = 0.01;
const HEEL_GAP = 0.75;
/** A lever is content with this much room from track and from other levers. */
const LEVER_ROOM = 3.4;

export interface Blade {
  line: Line;
  /** Which rail, facing node B: -1 is the left. */
  side: number;
  /** The ess of its free and of its fixed end. */
  tip: number;
  heel: number;
}

export interface Turnout {
  switch: Switch;
  lines: Line[];
  blades: Blade[];
  /** The lever stands `offset` to the right of this station, which faces the way that the routes part. */
  lever: { station: Station; offset: number };
  /** For each state, how far the lever leans to the right, from -1 to 1. */
  leans: number[];
}

/** Edges that leave one node, from left to right. */
interface Fork {
  node: string;
  lines: Line[];
}

/** Its lever keeps away from the feet of `levers`. */
export function findTurnout(plan: Plan, device: Switch, levers: Grid<Vector3>): Turnout | undefined {
  const lines = [...new Set(device.openEdges.flat())].flatMap((edge) => plan.lines.get(edge) ?? []);
  const forks = findForks(lines);
  const start = forks[0] ?? (lines[0] && { node: lines[0].edge.nodeA, lines: [lines[0]] });
  const lever = start && siteLever(plan, start, levers);
  return lever && { switch: device, lines, blades: forks.flatMap(bladesOf), lever, leans: leansOf(device, start) };
}

function findForks(lines: Line[]): Fork[] {
  const nodes = new Set(lines.flatMap(({ edge }) => [edge.nodeA, edge.nodeB]));
  return [...nodes].flatMap((node) => {
    const leaving = lines.filter(({ edge }) => edge.nodeA === node || edge.nodeB === node);
    const start = leaving[0]?.leaving(node, 0);
    if (!start || leaving.length < 2) return [];
    const distance = Math.min(...leaving.map((line) => line.length));
    const rightward = (line: Line) => line.leaving(node, distance).position.sub(start.position).dot(start.right);
    return { node, lines: leaving.sort((a, b) => rightward(a) - rightward(b)) };
  });
}

function bladesOf({ node, lines }: Fork): Blade[] {
  return lines.flatMap((line, index) =>
    SIDES.flatMap((side) => {
      const neighbour = lines[index + side];
      if (!neighbour) return [];
      const [tip, heel] = parting(node, line, neighbour);
      return node === line.edge.nodeA
        ? { line, side, tip, heel }
        : { line, side: -side, tip: line.length - tip, heel: line.length - heel };
    }),
  );
}

/** The distances from a node between which two routes part. A slip has blades at both ends, so none passes the middle. */
function parting(node: string, one: Line, other: Line): [number, number] {
  const steps = 24;
  const limit = Math.min(one.length, other.length) / 2;
  let tip = 0;
  for (let step = 1; step < steps; step++) {
    const distance = (limit * step) / steps;
    const gap = one.leaving(node, distance).position.distanceTo(other.leaving(node, distance).position);
    if (gap < TIP_GAP && step < steps / 2) tip = distance;
    if (gap > HEEL_GAP) return [tip, distance];
  }
  return [tip, limit];
}

/** The first place near the blades with room enough, or else the roomiest. */
function siteLever(plan: Plan, { node, lines: [line] }: Fork, levers: Grid<Vector3>): Turnout["lever"] | undefined {
  if (!line) return undefined;
  let best: { station: Station; offset: number; room: number } | undefined;
  for (const width of [3.5, 2.4, 5, 7.5]) {
    for (const distance of [2, 5, 9]) {
      const station = line.leaving(node, Math.min(distance, line.length / 2));
      for (const side of SIDES) {
        const spot = station.beside(side * width);
        const toTrack = plan.near(spot, LEVER_ROOM).map((segment) => distanceInPlan(spot, segment));
        const toLever = Math.min(LEVER_ROOM, ...levers.within(spot, LEVER_ROOM).map((lever) => lever.distanceTo(spot)));
        const room = Math.min(toLever, ...toTrack) - width / 4;
        if (!best || room > best.room + 0.01) best = { station, offset: side * width, room };
        if (toTrack.length === 0 && toLever === LEVER_ROOM) return best;
      }
    }
  }
  return best;
}

/** The lever points the way that a train will go. Every state has an angle of its own, whatever the piece. */
function leansOf({ openEdges }: Switch, fork: Fork): number[] {
  const route = (open: string[]) => fork.lines.findIndex(({ edge }) => open.includes(edge.objId));
  const leftToRight = [...openEdges].sort((a, b) => route(a) - route(b));
  return openEdges.map((open) => (2 * leftToRight.indexOf(open)) / Math.max(1, openEdges.length - 1) - 1);
}
