// Where everything of a train graph comes in a picture. Time runs to the right, and the lines lie one under another.

import { scaleLinear, scaleUtc } from "d3-scale";
import type { GraphEvent, GraphTrace, GraphTrain, TrainGraph } from "../../protocol";

export type Span = readonly [from: number, to: number];
export type Pixel = readonly [x: number, y: number];

export const COURSES = ["planned", "actual", "expected"] as const;

/** All in pixels. */
export const MARGIN = { top: 26, right: 10, bottom: 14 };
export const ROW = 17;
const BETWEEN_LINES = 26;
const TICK_SPACING = 76;
const FINGER = 22;

export interface Frame {
  width: number;
  height: number;
  /** The width of the column of names. */
  left: number;
  span: Span;
}

export interface DrawnTrain {
  id: string;
  courses: Record<(typeof COURSES)[number], Pixel[][]>;
  /** From where it leaves one line to where it joins another. */
  links: Pixel[][];
}

export class Plot {
  readonly x;
  readonly right: number;
  readonly bottom: number;
  readonly trains: DrawnTrain[];
  readonly #lines;

  constructor(
    readonly graph: TrainGraph,
    readonly frame: Frame,
  ) {
    [this.right, this.bottom] = [frame.width - MARGIN.right, frame.height - MARGIN.bottom];
    this.x = scaleLinear(frame.span, [frame.left, this.right]);
    this.#lines = lineScales(graph, MARGIN.top + ROW / 2, this.bottom - 4);
    const draw = (traces: GraphTrace[]) => traces.map((trace) => this.#draw(trace)).filter((it) => it.length > 1);
    this.trains = graph.trains.flatMap((train) => {
      const courses = { planned: draw(train.planned), actual: draw(train.actual), expected: draw(train.expected) };
      const links = [train.actual, train.expected].flatMap((traces) => this.#links(traces));
      return isIdle(graph, train) ? [] : [{ id: train.id, courses, links }];
    });
  }

  y(line: number, distance: number): number {
    return this.#lines[line]?.(distance) || 0;
  }

  at({ time, line, distance }: GraphEvent): Pixel {
    return [this.x(time), this.y(line, distance)];
  }

  shows(time: number): boolean {
    return time >= this.frame.span[0] && time <= this.frame.span[1];
  }

  /** Round times of day, none nearer than a minute to the next. */
  ticks(): number[] {
    const [from, to] = this.frame.span;
    const count = Math.min((this.right - this.frame.left) / TICK_SPACING, (to - from) / 60);
    return scaleUtc([from * 1000, to * 1000], [])
      .ticks(Math.max(count, 2))
      .map((date) => date.getTime() / 1000);
  }

  /** The id of the train whose mark or line is under a finger. */
  trainAt(point: Pixel): string | undefined {
    let best = { id: undefined as string | undefined, gap: FINGER };
    for (const { id, courses } of this.trains) {
      for (const line of COURSES.flatMap((course) => courses[course])) {
        for (const [index, end] of line.entries()) {
          const gap = gapToSegment(point, line[index - 1] ?? end, end);
          if (gap < best.gap) best = { id, gap };
        }
      }
    }
    return best.id;
  }

  #links(traces: GraphTrace[]): Pixel[][] {
    const at = (line: number, [time = 0, distance = 0]: number[] = []): Pixel => [this.x(time), this.y(line, distance)];
    return traces.flatMap(({ line, points }, index) => {
      const last = traces[index - 1];
      return last && last.line !== line ? [[at(last.line, last.points.at(-1)), at(line, points[0])]] : [];
    });
  }

  /** Only what is in the frame, and one point on each side of that. The scale bends at every place, so the line does too. */
  #draw({ line, points }: GraphTrace): Pixel[] {
    const [from, to] = this.frame.span;
    const all = points as [number, number][];
    const near = all.filter(([time], at) => (all[at + 1]?.[0] ?? time) >= from && (all[at - 1]?.[0] ?? time) <= to);
    const knots = this.#lines[line]?.domain() ?? [];
    return near.flatMap(([time, distance], index) => {
      const [then, there] = near[index - 1] ?? [time, distance];
      const passed = knots.filter((knot) => (knot - there) * (knot - distance) < 0);
      const timeAt = (knot: number) => then + ((time - then) * (knot - there)) / (distance - there);
      const bends = (distance < there ? passed.toReversed() : passed).map((knot) => [timeAt(knot), knot] as const);
      return [...bends, [time, distance] as const].map(([at, knot]): Pixel => [this.x(at), this.y(line, knot)]);
    });
  }
}

/** An engine that only stands, with no work and in nobody's way, would be a line across everything. */
function isIdle({ events }: TrainGraph, { id, services, planned, actual, expected }: GraphTrain): boolean {
  const distances = new Set([...actual, ...expected].flatMap(({ points }) => points.map((point) => point[1])));
  return (
    services.length + planned.length === 0 &&
    distances.size < 2 &&
    !events.some((it) => it.train === id || it.other === id)
  );
}

/** Distances are to scale, but for places that lie so close together that their names would overlap. */
function lineScales({ lines, places }: TrainGraph, top: number, bottom: number) {
  const knots = lines.map(({ length, ring }, line) => {
    const own = places.filter((place) => place.line === line).map(({ distance }) => distance);
    const named = ring ? [...own, length] : own;
    return [...new Set([0, ...own, length])].map((distance) => ({ distance, isNamed: named.includes(distance) }));
  });
  const steps = knots.flatMap((own, line) =>
    own.map(({ distance, isNamed }, index) => {
      const last = own[index - 1];
      if (!last) return { metres: 0, least: line > 0 ? BETWEEN_LINES : 0 };
      return { metres: distance - last.distance, least: isNamed && last.isNamed ? ROW : 0 };
    }),
  );
  const heights = share(steps, Math.max(bottom - top, 1));
  let [y, step] = [top, 0];
  return knots.map((own) =>
    scaleLinear(
      own.map(({ distance }) => distance),
      own.map(() => (y += heights[step++] ?? 0)),
    ),
  );
}

/** Shares a height out by the metres, giving each step its least first. If those do not fit, all are squeezed alike. */
function share(steps: { metres: number; least: number }[], height: number): number[] {
  const sum = (sizes: number[]) => sizes.reduce((total, size) => total + size, 0);
  const at = (scale: number) => steps.map(({ metres, least }) => Math.max(least, metres * scale));
  const longest = Math.max(...steps.map(({ metres }) => metres), 1);
  let [low, high] = [ROW / longest, height / longest];
  for (let round = 0; round < 20; round++) {
    const middle = (low + high) / 2;
    if (sum(at(middle)) > height) high = middle;
    else low = middle;
  }
  const fit = height / Math.max(sum(at(low)), 1);
  return at(low).map((size) => size * fit);
}

function gapToSegment([x, y]: Pixel, [fromX, fromY]: Pixel, [toX, toY]: Pixel): number {
  const [across, down] = [toX - fromX, toY - fromY];
  const along = ((x - fromX) * across + (y - fromY) * down) / (across ** 2 + down ** 2 || 1);
  const part = Math.min(Math.max(along, 0), 1);
  return Math.hypot(x - fromX - part * across, y - fromY - part * down);
}
