// One train's or car's recent frames, and where its axles are between them.

import { between, type Placement, travel } from "../../geometry/placement";
import { shortWay } from "../../geometry/vector";

/** How a train lies on the track. Both lists run from its front. */
export interface Stance {
  /** All facing the train's front. */
  axles: Placement[];
  /** How far each body is turned on its wheels. It may be empty when none is. */
  turns: number[];
}

export interface Snapshot extends Stance {
  tick: number;
  speed: number;
  /** Metres run forwards, less those run backwards. */
  rolled: number;
}

/** Over a longer silence the way that the train took is anybody's guess, so it waits and then appears. */
const LONGEST_GAP_S = 2;
/** A hidden page gets frames but draws none. This is over a second's worth at the highest tick rate. */
const MOST_SNAPSHOTS = 256;

export class Timeline {
  readonly #tickRate: number;
  #current: Snapshot;
  #coming: Snapshot[] = [];

  constructor(stance: Stance, tickRate: number) {
    this.#tickRate = tickRate;
    this.#current = { tick: Number.NEGATIVE_INFINITY, speed: 0, rolled: 0, ...stance };
  }

  /** One that starts at the first of these, and runs through the rest. */
  static through([first, ...rest]: Snapshot[], tickRate: number): Timeline {
    const timeline = new Timeline({ axles: [], turns: [] }, tickRate);
    timeline.#current = first ?? timeline.#current;
    timeline.#coming = rest;
    return timeline;
  }

  get comingTicks(): number[] {
    return this.#coming.map(({ tick }) => tick);
  }

  get newest(): Snapshot {
    return this.#coming.at(-1) ?? this.#current;
  }

  get hasMore(): boolean {
    return this.#coming.length > 0;
  }

  /** Puts the train there at once. */
  cut(tick: number, speed: number, stance: Stance): void {
    this.#current = this.#follow(tick, speed, stance);
    this.#coming = [];
  }

  /** `afterLoss` says that frames before this one may have been missed. */
  push(tick: number, speed: number, stance: Stance, afterLoss: boolean): void {
    const last = this.newest;
    if (!Number.isFinite(last.tick) || tick < last.tick) {
      this.cut(tick, speed, stance);
      return;
    }
    const next = this.#follow(tick, speed, stance);
    const start = tick - this.#ticksUnderWay(last, next, afterLoss);
    if (start > last.tick) this.#coming.push({ ...last, tick: start });
    this.#coming.push(next);
    this.#current = this.#coming.splice(0, this.#coming.length - MOST_SNAPSHOTS).at(-1) ?? this.#current;
  }

  /** Forgets what lies before `tick`. A train that stands still gives the same object each time. */
  at(tick: number): Snapshot {
    while (this.#coming[0] && this.#coming[0].tick <= tick) {
      this.#current = this.#coming[0];
      this.#coming.shift();
    }
    const [from, to] = [this.#current, this.#coming[0]];
    if (!to || tick <= from.tick || to.axles === from.axles) return from;
    const share = (tick - from.tick) / (to.tick - from.tick);
    return {
      tick,
      speed: from.speed + (to.speed - from.speed) * share,
      rolled: from.rolled + (to.rolled - from.rolled) * share,
      axles: from.axles.map((axle, index) => between(axle, to.axles[index] ?? axle, share)),
      turns: Array.from({ length: Math.max(from.turns.length, to.turns.length) }, (_, index) => {
        const start = from.turns[index] ?? 0;
        return start + shortWay((to.turns[index] ?? 0) - start) * share;
      }),
    };
  }

  #follow(tick: number, speed: number, { axles, turns }: Stance): Snapshot {
    const last = this.newest;
    const [from, to] = [last.axles[0], axles[0]];
    return { tick, speed, axles, turns, rolled: last.rolled + (from && to ? travel(from, to) : 0) };
  }

  /** A standing train is in no frame, so the gap before it starts is time spent standing, not moving. */
  #ticksUnderWay(last: Snapshot, next: Snapshot, afterLoss: boolean): number {
    const gap = next.tick - last.tick;
    let ticks = gap;
    if (last.speed === 0) {
      // Gathering speed evenly takes twice as long as running at the final speed would.
      const seconds = next.speed === 0 ? 0 : Math.abs((2 * (next.rolled - last.rolled)) / next.speed);
      ticks = Math.min(gap, afterLoss ? Math.max(1, seconds * this.#tickRate) : 1);
    }
    return ticks > LONGEST_GAP_S * this.#tickRate ? 0 : ticks;
  }
}
