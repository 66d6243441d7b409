// One train's recent frames, and where its axles are between them.

import { between, type Placement, travel } from "./placement";

export interface Snapshot {
  tick: number;
  speed: number;
  /** Metres run forwards, less those run backwards. */
  rolled: number;
  /** From the train's front, and all facing that way. */
  axles: Placement[];
}

/** Over a longer silence the way that the train took is anybody's guess, so it waits and then appears. */
const LONGEST_GAP_S = 2;
/** A hidden page gets frames but draws none. This is over a second's worth at the highest tick rate. */
const MOST_SNAPSHOTS = 256;

export class Timeline {
  readonly #tickRate: number;
  #current: Snapshot;
  #coming: Snapshot[] = [];

  constructor(axles: Placement[], tickRate: number) {
    this.#tickRate = tickRate;
    this.#current = { tick: Number.NEGATIVE_INFINITY, speed: 0, rolled: 0, axles };
  }

  /** One that starts at the first of these, and runs through the rest. */
  static through([first, ...rest]: Snapshot[], tickRate: number): Timeline {
    const timeline = new Timeline([], tickRate);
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
  cut(tick: number, speed: number, axles: Placement[]): void {
    this.#current = this.#follow(tick, speed, axles);
    this.#coming = [];
  }

  /** `afterLoss` says that frames before this one may have been missed. */
  push(tick: number, speed: number, axles: Placement[], afterLoss: boolean): void {
    const last = this.newest;
    if (!Number.isFinite(last.tick) || tick < last.tick) {
      this.cut(tick, speed, axles);
      return;
    }
    const next = this.#follow(tick, speed, axles);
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
    };
  }

  #follow(tick: number, speed: number, axles: Placement[]): Snapshot {
    const last = this.newest;
    const [from, to] = [last.axles[0], axles[0]];
    return { tick, speed, axles, rolled: last.rolled + (from && to ? travel(from, to) : 0) };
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
