// Turns the server's frames into poses at the display's rate. It only interpolates, a little in the past,
// so a train is never drawn where it has not been.

import { shortWay } from "../../geometry/vector";
import type { Frame } from "../../protocol";
import { switchOf } from "../../protocol/obj-id";
import { type Change, changesTrack, changesTrains, type Railway, regroups } from "../railway/railway";
import { CarMotion, type CarPose } from "./cars";
import { PlaybackClock } from "./clock";
import { alignAxles, poseVehicles, type TrainPose } from "./pose";
import { freshMover, type Mover, regroup } from "./regrouping";
import { Swing } from "./swing";
import type { Stance } from "./timeline";
import { headingOf, turntablesOf } from "./turntables";

export type { TrainPose, VehiclePose } from "./pose";

/** In radians. From one frame to the next, only a turntable turns a train on its bridge by more. */
const LEAST_SWING = 0.01;

export class Motion {
  readonly #railway: Railway;
  readonly #unsubscribe: () => void;
  readonly #poses = new Map<string, TrainPose>();
  /** Both are by the switch's objId. */
  readonly #swings = new Map<string, Swing>();
  readonly #bridges = new Map<string, number>();
  readonly #cars = new CarMotion();
  /** By handle. */
  #movers = new Map<number, Mover>();
  #clock: PlaybackClock;
  #shown = Number.NEGATIVE_INFINITY;
  #changed = true;

  constructor(railway: Railway) {
    this.#railway = railway;
    this.#clock = new PlaybackClock(railway.tickRate);
    this.#matchTrains(false);
    this.#cars.restart(railway.traffic.cars.values(), railway.tickRate);
    this.#matchBridges();
    this.#unsubscribe = railway.subscribe((change) => this.#handle(change));
  }

  /** The heading of each turntable's bridge at the last sample, by its switch's objId. */
  get bridges(): ReadonlyMap<string, number> {
    return this.#bridges;
  }

  /** At the last sample, by car id. */
  get cars(): ReadonlyMap<string, CarPose> {
    return this.#cars.poses;
  }

  /** By train id. The map is reused, and a train's pose stays the same object for as long as nothing in it changes. */
  sample(nowMs: number): ReadonlyMap<string, TrainPose> {
    const { playhead, paused } = this.#railway;
    if (playhead !== undefined && !this.isMoving()) return this.#poses;
    const tick = playhead ?? this.#clock.advance(nowMs);
    this.#shown = tick;
    const halted = playhead === undefined && (paused || this.#clock.isStarved(nowMs));
    for (const [objId, swing] of this.#swings) {
      if (!swing.advance(nowMs)) this.#swings.delete(objId);
      this.#bridges.set(objId, swing.heading);
    }
    for (const mover of this.#movers.values()) {
      const { train, timeline, rolledBefore } = mover;
      let snapshot = timeline.at(tick);
      const swing = this.#swingUnder(train.id);
      if (swing) snapshot = { ...snapshot, axles: swing.carry(train.id, snapshot.axles) };
      const speed = halted && !timeline.hasMore ? 0 : snapshot.speed;
      if (mover.posed === snapshot.axles && this.#poses.get(train.id)?.speed === speed) continue;
      mover.posed = snapshot.axles;
      const vehicles = poseVehicles(train.vehicles, snapshot, rolledBefore);
      this.#poses.set(train.id, { speed, vehicles });
    }
    this.#cars.sample(tick);
    this.#changed = false;
    return this.#poses;
  }

  /** Whether another sample may differ from the last. */
  isMoving(): boolean {
    const running = ({ train, timeline }: Mover) => timeline.hasMore || !!this.#poses.get(train.id)?.speed;
    const { playhead } = this.#railway;
    if (this.#changed || this.#swings.size > 0) return true;
    if (playhead !== undefined) return playhead !== this.#shown;
    return this.#cars.hasMore || [...this.#movers.values()].some(running);
  }

  dispose(): void {
    this.#unsubscribe();
  }

  #handle(change: Change): void {
    switch (change.type) {
      case "welcome":
        this.#clock = new PlaybackClock(this.#railway.tickRate);
        this.#shown = Number.NEGATIVE_INFINITY;
        this.#swings.clear();
        this.#bridges.clear();
        this.#cars.restart(this.#railway.traffic.cars.values(), this.#railway.tickRate);
        break;
      case "cameAndWent":
        this.#cars.match(this.#railway.traffic.cars, this.#railway.tickRate);
        break;
      case "carChanged":
        this.#cars.put(change.car, this.#railway.tickRate);
        break;
      case "carRemoved":
        this.#cars.remove(change.car);
        break;
      case "trackChanged":
        for (const piece of change.change.removed) {
          this.#swings.delete(switchOf(piece));
          this.#bridges.delete(switchOf(piece));
        }
        break;
      case "switchChanged":
        this.#swing(change.switch, change.actualState);
        break;
      case "pauseChanged":
        if (!change.paused) this.#clock.release();
        break;
      case "frame":
        this.#receive(change);
        break;
    }
    if (changesTrains(change)) this.#matchTrains(regroups(change));
    if (changesTrack(change) || change.type === "welcome") this.#matchBridges();
  }

  #matchBridges(): void {
    const { track, switches } = this.#railway;
    for (const { objId, headings } of track ? turntablesOf(track).values() : []) {
      if (!this.#swings.has(objId)) this.#bridges.set(objId, headings[switches.get(objId) ?? 0] ?? 0);
    }
  }

  #swing(objId: string, state: number): void {
    const { track } = this.#railway;
    const table = track && turntablesOf(track).get(objId);
    const [from, to] = [this.#bridges.get(objId), table?.headings[state]];
    if (!table || from === undefined || to === undefined) return;
    const shown = new Map([...this.#movers.values()].map(({ train, posed = [] }) => [train.id, posed]));
    this.#swings.set(objId, new Swing(table, from, to, shown));
  }

  #swingUnder(train: string): Swing | undefined {
    for (const swing of this.#swings.values()) if (swing.carries(train)) return swing;
    return undefined;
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
    // The past has only a few of the frames.
    const afterLoss = keyframe || this.#railway.playhead !== undefined;
    for (const moved of movers) {
      this.#cars.receive(tick, moved, afterLoss, this.#railway.paused);
      const { handle, speed, axles, turns = [] } = moved;
      const mover = this.#movers.get(handle);
      if (!mover) continue;
      const { train, timeline } = mover;
      const stance = { axles: alignAxles(train.vehicles, axles), turns };
      const swung = this.#swingUnder(train.id) && isTurned(timeline.newest, stance);
      // On a paused layout only `step` moves anything, and by any amount.
      if (this.#railway.paused || swung) timeline.cut(tick, speed, stance);
      else timeline.push(tick, speed, stance, afterLoss);
    }
    this.#changed = true;
  }

  #allStand(): boolean {
    for (const { timeline } of this.#movers.values()) {
      if (timeline.hasMore || timeline.newest.speed !== 0) return false;
    }
    return this.#cars.allStand;
  }
}

function isTurned(from: Stance, to: Stance): boolean {
  const heading = ({ axles }: Stance) => headingOf(axles[0]?.forward ?? []);
  return Math.abs(shortWay(heading(to) - heading(from))) > LEAST_SWING;
}
