// Between places on the track and points of the schematic, in its grid units.

import type { RoutePart, Schematic } from "../../protocol";
import { distance, type Point } from "../overlay/surface";

/** A straight piece of a line, which stands for one edge from `fromEss` to `toEss`. */
export interface Stroke {
  edge: string;
  from: Point;
  to: Point;
  fromEss: number;
  toEss: number;
}

/** `along` is the unit vector towards the edge's node B. */
export interface Bearing extends Point {
  along: Point;
}

export const pointOf = ([x = 0, y = 0]: readonly number[]): Point => ({ x, y });

export const between = (from: Point, to: Point, share: number): Point => ({
  x: from.x + (to.x - from.x) * share,
  y: from.y + (to.y - from.y) * share,
});

const clampShare = (share: number) => Math.min(Math.max(share, 0), 1);
const shareAt = ({ fromEss, toEss }: Stroke, ess: number) => clampShare((ess - fromEss) / (toEss - fromEss || 1));

export class Diagram {
  readonly schematic: Schematic;
  /** In each, ess rises. */
  readonly strokes: Stroke[];
  /** Where a diagonal passes a level line that it does not meet. At a diamond, lines end instead. */
  readonly overpasses: Point[];
  readonly #byEdge = new Map<string, Stroke[]>();
  readonly #switches: Map<string, Point>;

  constructor(schematic: Schematic) {
    this.schematic = schematic;
    this.strokes = schematic.lines.flatMap(strokesOfLine);
    this.overpasses = overpassesOf(schematic.lines);
    for (const stroke of this.strokes) {
      this.#byEdge.get(stroke.edge)?.push(stroke) ?? this.#byEdge.set(stroke.edge, [stroke]);
    }
    this.#switches = new Map(schematic.switches.map((device) => [device.switch, pointOf(device.at)]));
  }

  strokesOf(edge: string): Stroke[] {
    return this.#byEdge.get(edge) ?? [];
  }

  switchAt(objId: string): Point | undefined {
    return this.#switches.get(objId);
  }

  /** Of the edge's middle, unless `ess` is given. */
  bearingAt(edge: string, ess?: number | null): Bearing | undefined {
    const strokes = this.strokesOf(edge);
    const wanted = ess ?? Math.max(...strokes.map(({ toEss }) => toEss)) / 2;
    const miss = ({ fromEss, toEss }: Stroke) => Math.max(fromEss - wanted, wanted - toEss);
    const stroke = strokes.reduce((best, next) => (best && miss(best) <= miss(next) ? best : next), strokes[0]);
    if (!stroke) return undefined;
    const { from, to } = stroke;
    const length = distance(from, to);
    const along = { x: (to.x - from.x) / length, y: (to.y - from.y) / length };
    return { ...between(from, to, shareAt(stroke, wanted)), along };
  }

  /** The pieces of line that stand for stretches of track. They have a gap where the track is cut at a connector. */
  linesOf(parts: readonly RoutePart[]): [Point, Point][] {
    return parts.flatMap(({ edge, from, to }) =>
      this.strokesOf(edge).flatMap((stroke): [Point, Point][] => {
        const [start, end] = [shareAt(stroke, Math.min(from, to)), shareAt(stroke, Math.max(from, to))];
        return start < end ? [[between(stroke.from, stroke.to, start), between(stroke.from, stroke.to, end)]] : [];
      }),
    );
  }

  /** The place on the track that is drawn nearest to a point, and how far off that is if y counts `stretch` times. */
  trackNear(at: Point, stretch = 1): { edge: string; ess: number; miss: number } | undefined {
    let best: { edge: string; ess: number; miss: number } | undefined;
    for (const { edge, from, to, fromEss, toEss } of this.strokes) {
      const [right, down] = [to.x - from.x, (to.y - from.y) * stretch];
      const [x, y] = [at.x - from.x, (at.y - from.y) * stretch];
      const share = clampShare((x * right + y * down) / (right * right + down * down));
      const miss = Math.hypot(x - right * share, y - down * share);
      if (!best || miss < best.miss) best = { edge, ess: fromEss + (toEss - fromEss) * share, miss };
    }
    return best;
  }

  /** The longest level stretch of these edges, which is where their name goes. */
  longestRun(edges: readonly string[]): { at: Point; length: number } | undefined {
    const strokes = edges.flatMap((edge) => this.strokesOf(edge));
    const level = strokes.filter(({ from, to }) => from.y === to.y);
    const runs = (level.length > 0 ? level : strokes)
      .map(({ from, to }) => ({ left: Math.min(from.x, to.x), right: Math.max(from.x, to.x), y: (from.y + to.y) / 2 }))
      .sort((one, other) => one.y - other.y || one.left - other.left);
    let [best, run] = [runs[0], runs[0]];
    for (const next of runs) {
      run = run?.y === next.y && next.left - run.right < 0.01 ? { ...run, right: next.right } : next;
      if (!best || run.right - run.left > best.right - best.left) best = run;
    }
    return best && { at: { x: (best.left + best.right) / 2, y: best.y }, length: best.right - best.left };
  }

  /** The index of the connector at which the track goes on. */
  twinOf(index: number): number {
    const { connectors } = this.schematic;
    return connectors.findIndex(({ label }, other) => other !== index && label === connectors[index]?.label);
  }
}

function overpassesOf(lines: Schematic["lines"]): Point[] {
  const [level, diagonal]: [Set<string>, Point[]] = [new Set(), []];
  for (const { points } of lines) {
    for (const [index, point] of points.slice(1).entries()) {
      const [from, to] = [pointOf(points[index] ?? []), pointOf(point)];
      for (let x = Math.floor(from.x) + 1; x < to.x; x++) {
        if (from.y === to.y) level.add(`${x} ${from.y}`);
        else diagonal.push({ x, y: from.y + (x - from.x) * Math.sign(to.y - from.y) });
      }
    }
  }
  return diagonal.filter(({ x, y }) => level.has(`${x} ${y}`));
}

function strokesOfLine({ points, parts }: Schematic["lines"][number]): Stroke[] {
  let run = 0;
  const legs = points.slice(1).map((point, index) => {
    const [from, to, start] = [pointOf(points[index] ?? []), pointOf(point), run];
    run += distance(from, to);
    return { from, to, start, end: run };
  });
  return parts.flatMap(({ edge, ess: [firstEss = 0, lastEss = 0], along: [first = 0, last = 0] }) =>
    legs.flatMap(({ from, to, start, end }): Stroke[] => {
      const ends = [Math.max(start, Math.min(first, last)), Math.min(end, Math.max(first, last))] as const;
      if (ends[1] - ends[0] < 1e-6) return [];
      const [one, other] = ends.map((along) => ({
        at: between(from, to, (along - start) / (end - start)),
        ess: firstEss + ((lastEss - firstEss) * (along - first)) / (last - first),
      }));
      if (!one || !other) return [];
      const [low, high] = one.ess <= other.ess ? [one, other] : [other, one];
      return [{ edge, from: low.at, to: high.at, fromEss: low.ess, toEss: high.ess }];
    }),
  );
}
