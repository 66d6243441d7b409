// Turns the server's frames into poses at the display's rate. It only interpolates, a little in the past,
// so a train is never drawn where it has not been.

import type { Frame } from "../protocol";
import { type Change, changesTrains, type Railway, regroups } from "../state/railway";
import { PlaybackClock } from "./clock";
import { alignAxles, poseVehicles, type TrainPose } from "./pose";
import { freshMover, type Mover, regroup } from "./regrouping";

export type { TrainPose, VehiclePose } from "./pose";

export class Motion {
  readonly #railway: Railway;
  readonly #unsubscribe: () => void;
  readonly #poses = new Map<string, TrainPose>();
  /** By handle. */
  #movers = new Map<number, Mover>();
  #clock: PlaybackClock;
  #shown = Number.NEGATIVE_INFINITY;
  #changed = true;

  constructor(railway: Railway) {
    this.#railway = railway;
    this.#clock = new PlaybackClock(railway.tickRate);
    this.#matchTrains(false);
    this.#unsubscribe = railway.subscribe((change) => this.#handle(change));
  }

  /** By train id. The map is reused, and a train's pose stays the same object for as long as nothing in it changes. */
  sample(nowMs: number): ReadonlyMap<string, TrainPose> {
    const tick = this.#clock.advance(nowMs);
    this.#shown = tick;
    const halted = this.#railway.paused || this.#clock.isStarved(nowMs);
    for (const mover of this.#movers.values()) {
      const { train, timeline, rolledBefore } = mover;
      const snapshot = timeline.at(tick);
      const speed = halted && !timeline.hasMore ? 0 : snapshot.speed;
      if (mover.posed === snapshot.axles && this.#poses.get(train.id)?.speed === speed) continue;
      mover.posed = snapshot.axles;
      const vehicles = poseVehicles(train.vehicles, snapshot.axles, snapshot.rolled, rolledBefore);
      this.#poses.set(train.id, { speed, vehicles });
    }
    this.#changed = false;
    return this.#poses;
  }

  /** Whether another sample may differ from the last. */
  isMoving(): boolean {
    const running = ({ train, timeline }: Mover) => timeline.hasMore || !!this.#poses.get(train.id)?.speed;
    return this.#changed || [...this.#movers.values()].some(running);
  }

  dispose(): void {
    this.#unsubscribe();
  }

  #handle(change: Change): void {
    switch (change.type) {
      case "welcome":
        this.#clock = new PlaybackClock(this.#railway.tickRate);
        this.#shown = Number.NEGATIVE_INFINITY;
        break;
      case "pauseChanged":
        if (!change.paused) this.#clock.release();
        break;
      case "frame":
        this.#receive(change);
        break;
    }
    if (changesTrains(change)) this.#matchTrains(regroups(change));
  }

  #matchTrains(regrouped: boolean): void {
    const { trains, tickRate } = this.#railway;
    const known = [...this.#movers.values()];
    const kept = known.filter(({ train }) => trains.get(train.id) === train);
    const former = known.filter(({ train }) => trains.get(train.id) !== train);
    const added = [...trains.values()].filter((train) => this.#movers.get(train.handle)?.train !== train);
    const made = regrouped
      ? regroup(former, added, this.#shown, tickRate)
      : added.map((train) => freshMover(train, tickRate));
    this.#movers = new Map([...kept, ...made].map((mover) => [mover.train.handle, mover]));
    for (const id of this.#poses.keys()) if (!trains.has(id)) this.#poses.delete(id);
    this.#changed = true;
  }

  #receive({ tick, keyframe, movers }: Frame): void {
    if (this.#allStand()) this.#clock.release();
    this.#clock.observe(tick, performance.now());
    for (const { handle, speed, axles } of movers) {
      const mover = this.#movers.get(handle);
      if (!mover) continue;
      const aligned = alignAxles(mover.train.vehicles, axles);
      // On a paused layout only `step` moves anything, and by any amount.
      if (this.#railway.paused) mover.timeline.cut(tick, speed, aligned);
      else mover.timeline.push(tick, speed, aligned, keyframe);
    }
    this.#changed = true;
  }

  #allStand(): boolean {
    for (const { timeline } of this.#movers.values()) {
      if (timeline.hasMore || timeline.newest.speed !== 0) return false;
    }
    return true;
  }
}
