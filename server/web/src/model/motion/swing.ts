// A turntable's bridge on its way round. The server turns it, and the train on it, at once; here both take their time.

import type { Placement } from "../../geometry/placement";
import { add, shortWay, subtract, type Vector } from "../../geometry/vector";
import { headingOf, type Turntable } from "./turntables";

const LEAST_MS = 700;
const MS_PER_RADIAN = 800;
/** In metres: an axle at the very end of the bridge is on it, and one on a viaduct above is not. */
const SLACK = 0.1;
const SAME_LEVEL = 1;

export class Swing {
  /** For each train on the bridge, by id, its heading less the bridge's. */
  readonly #riders = new Map<string, number>();
  readonly #table: Turntable;
  readonly #from: number;
  readonly #angle: number;
  readonly #startMs = performance.now();
  #progress = 0;

  /** `trains` has each train's axles as they are on show, with the bridge at `from`. */
  constructor(table: Turntable, from: number, to: number, trains: Iterable<[string, Placement[]]>) {
    this.#table = table;
    this.#from = from;
    this.#angle = shortWay(to - from);
    const isOnBridge = ({ position }: Placement) => {
      const [x, y, z] = subtract(position, table.centre);
      return Math.hypot(x, z) < table.radius + SLACK && Math.abs(y) < SAME_LEVEL;
    };
    for (const [id, axles] of trains) {
      if (axles[0] && axles.every(isOnBridge)) this.#riders.set(id, headingOf(axles[0].forward) - from);
    }
  }

  get heading(): number {
    return this.#from + this.#angle * this.#progress ** 2 * (3 - 2 * this.#progress);
  }

  /** Says whether it is still under way. */
  advance(nowMs: number): boolean {
    const wholeMs = LEAST_MS + MS_PER_RADIAN * Math.abs(this.#angle);
    this.#progress = Math.min(1, Math.max(0, nowMs - this.#startMs) / wholeMs);
    return this.#progress < 1;
  }

  carries(train: string): boolean {
    return this.#riders.has(train);
  }

  /** Lays a rider's axles along the bridge, whether they are from before the server's turn or after it. */
  carry(train: string, axles: Placement[]): Placement[] {
    const { centre } = this.#table;
    const angle = this.heading + (this.#riders.get(train) ?? 0) - headingOf(axles[0]?.forward ?? []);
    const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
    const turned = ([x, y, z]: Vector): Vector => [x * cos + z * sin, y, z * cos - x * sin];
    return axles.map(({ position, forward, up }) => ({
      position: add(centre, turned(subtract(position, centre))),
      forward: turned(forward),
      up: turned(up),
    }));
  }
}
