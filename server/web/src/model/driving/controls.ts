// The cab's controls: which train is picked, and where its handles stand. Pointer and keyboard both work these.

import type { Command, TrainState, VehicleState } from "../../protocol";
import { Observable } from "../observable";
import { ownJob, robotOn } from "../railway/crews";
import { type Change, changesTrains, type Railway, regroups } from "../railway/railway";
import { drivesItself } from "../railway/signalling";
import { findVehicle } from "../railway/vehicle-index";
import { hasEngine, leadOf } from "../railway/vehicles";

/** The top of the throttle's fine range, in m/s. */
const SHUNTING_SPEED = 3;
const NUDGE_METRES = { running: 2, shunting: 0.25 };
const THROTTLE_INTERVAL_MS = 100;

/** Sends a command, and resolves to whether it was accepted. */
export type SendCommand = (command: Command) => Promise<boolean>;

interface Wish {
  train: string;
  speed: number;
  sent: boolean;
}

export class Controls extends Observable {
  readonly #railway: Railway;
  readonly #order: SendCommand;
  #picked: string | undefined;
  /** A train that the member has been given, for as long as it is outside the area. */
  #awaited: string | undefined;
  #engine: VehicleState | undefined;
  #reversed = false;
  #shunting = false;
  /** Where the member has put the throttle, until the server has answered; otherwise the handle would spring back. */
  #wish: Wish | undefined;
  #resting = false;

  constructor(railway: Railway, order: SendCommand) {
    super();
    this.#railway = railway;
    this.#order = order;
    railway.subscribe((change) => this.#follow(change));
  }

  get train(): TrainState | undefined {
    return this.#picked === undefined ? undefined : this.#railway.trains.get(this.#picked);
  }

  /** The id of the vehicle that the member is with, whatever is coupled to it. It is a wagon if there is no engine. */
  get engine(): string | undefined {
    return this.#engine?.id;
  }

  get reversed(): boolean {
    return this.#reversed;
  }

  get shunting(): boolean {
    return this.#shunting;
  }

  /** The speed at full throttle. */
  get range(): number {
    const most = this.train?.maxSpeed ?? SHUNTING_SPEED;
    return this.#shunting ? Math.min(most, SHUNTING_SPEED) : most;
  }

  /** The speed asked for, whatever the direction. */
  get throttle(): number {
    const wish = this.#wish?.train === this.#picked ? this.#wish : undefined;
    return Math.abs(wish?.speed ?? this.train?.throttle ?? 0);
  }

  get nudgeMetres(): number {
    return this.#shunting ? NUDGE_METRES.shunting : NUDGE_METRES.running;
  }

  pick(id: string | undefined): void {
    if (id !== this.#picked) this.#reversed = false;
    if (id === this.#awaited) this.#awaited = undefined;
    this.#picked = id;
    this.#board();
    this.#matchTrain();
    this.announce();
  }

  /** For a train that may be outside the area. */
  pickWhenSeen(id: string): void {
    if (this.#railway.trains.has(id)) this.pick(id);
    else this.#awaited = id;
  }

  /** Passes over cuts of wagons, unless there is nothing else. */
  pickNext(): void {
    const trains = [...this.#railway.trains.values()];
    const ids = (trains.some(hasEngine) ? trains.filter(hasEngine) : trains).map(({ id }) => id);
    this.pick(ids[(ids.indexOf(this.#picked ?? "") + 1) % ids.length]);
  }

  setThrottle(speed: number): void {
    if (this.#picked === undefined) return;
    const within = Math.min(Math.max(speed, 0), this.range);
    this.#wish = { train: this.#picked, speed: this.#reversed ? -within : within, sent: false };
    void this.#sendWish();
    this.announce();
  }

  setReversed(reversed: boolean): void {
    if (reversed === this.#reversed) return;
    this.#reversed = reversed;
    if (this.throttle > 0) this.setThrottle(this.throttle);
    else this.announce();
  }

  setShunting(shunting: boolean): void {
    this.#shunting = shunting;
    if (this.throttle > this.range) this.setThrottle(this.range);
    else this.announce();
  }

  /** Towards the train's front for 1, its rear for -1. */
  nudge(direction: 1 | -1): void {
    if (this.#picked === undefined) return;
    void this.#order({ type: "deltaEss", train: this.#picked, deltaEss: direction * this.nudgeMetres });
  }

  act(type: "stop" | "horn" | "jump" | "release" | "resumeAutopilot"): void {
    if (this.#picked === undefined) return;
    const answer = this.#order({ type, train: this.#picked });
    // A throttle that is still waiting its turn would start the train again, or take it back.
    if (type !== "horn" && type !== "jump") this.#wish = undefined;
    // Until the server has answered, it still shows the old throttle, which the reverser would send again.
    if (type === "stop") void this.#holdWish({ train: this.#picked, speed: 0, sent: true }, answer);
    this.announce();
  }

  get hasLightsOn(): boolean {
    return this.train?.vehicles.some(({ lights }) => lights) ?? false;
  }

  switchLights(): void {
    if (this.#picked === undefined) return;
    void this.#order({ type: "setLights", train: this.#picked, on: !this.hasLightsOn });
  }

  /** A dragged handle moves at the display's rate, so only its latest place is sent, a few times a second. */
  async #sendWish(): Promise<void> {
    const wish = this.#wish;
    if (this.#resting || !wish || wish.sent) return;
    wish.sent = true;
    this.#resting = true;
    setTimeout(() => {
      this.#resting = false;
      void this.#sendWish();
    }, THROTTLE_INTERVAL_MS);

    await this.#holdWish(wish, this.#order({ type: "throttle", train: wish.train, speed: wish.speed }));
  }

  async #holdWish(wish: Wish, answer: Promise<unknown>): Promise<void> {
    this.#wish = wish;
    await answer;
    if (this.#wish !== wish) return;
    this.#wish = undefined;
    this.#matchTrain();
    this.announce();
  }

  #follow(change: Change): void {
    if (regroups(change)) this.#stayWithEngine();
    if (changesTrains(change)) this.#board();
    // A throttle that is still waiting its turn would start the train again.
    if (change.type === "allStopped" || (change.type === "coupled" && change.train === this.train)) {
      this.#wish = undefined;
    }
    if (change.type === "driverChanged" && change.train === this.#awaited) this.#awaited = undefined;
    const given = change.type === "driverChanged" && change.driver === this.#railway.me?.id;
    if (given && this.train?.driver !== change.driver) this.#awaited = change.train;
    if (this.#awaited !== undefined && this.#railway.trains.has(this.#awaited)) this.pick(this.#awaited);
    // A plan's wagons may have stood waiting for an engine.
    const isIdle =
      !this.train ||
      (change.type === "trainPlaced" && !hasEngine(this.train) && !this.train.driver && hasEngine(change.train));
    if (isIdle) this.pick(this.#likeliestTrain()?.id);
    if (change.type === "welcome" || change.type === "throttleChanged") this.#matchTrain();
    // Whoever takes over a train that drives itself goes on the way that it was going.
    if (this.train?.speed && drivesItself(this.train) && !this.#wish) this.#reversed = this.train.speed < 0;
    this.announce();
  }

  /** If the engine's new train faces the other way, the reverser goes over, and so still points the same way. */
  #stayWithEngine(): void {
    for (const train of this.#railway.trains.values()) {
      const engine = train.vehicles.find(({ id }) => id === this.engine);
      if (!engine) continue;
      if (engine.inverse !== this.#engine?.inverse) this.#reversed = !this.#reversed;
      this.#picked = train.id;
    }
  }

  #board(): void {
    const { train } = this;
    const same = train?.vehicles.find(({ id }) => id === this.engine);
    this.#engine = train && (same && (same.powered || !hasEngine(train)) ? same : leadOf(train));
  }

  /** Moves the reverser and the range to agree with a throttle that was set elsewhere. */
  #matchTrain(): void {
    const throttle = this.train?.throttle;
    if (this.#wish || !throttle) return;
    this.#reversed = throttle < 0;
    // The server rounds speeds to micrometres a second.
    if (Math.abs(throttle) > this.range + 0.001) this.#shunting = false;
  }

  /** The member's own train or that of their job, or else one that is waiting for a driver. */
  #likeliestTrain(): TrainState | undefined {
    const trains = [...this.#railway.trains.values()];
    const free = trains.filter((train) => !train.driver && hasEngine(train));
    const idle = free.filter((train) => !drivesItself(train) && !robotOn(this.#railway, train));
    const own =
      trains.find((train) => train.driver === this.#railway.me?.id) ??
      findVehicle(this.#railway, ownJob(this.#railway)?.engine)?.train;
    return (
      own ?? idle.find((train) => train.throttle === 0) ?? idle[0] ?? free[0] ?? trains.find(hasEngine) ?? trains[0]
    );
  }
}
