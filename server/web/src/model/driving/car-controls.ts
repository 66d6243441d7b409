// A car's controls: which car is picked, and what is held down. Keys and fingers both work these.
// The server reaches a steering angle and a speed by itself, so a command goes only when the wish changes.

import type { CarState } from "../../protocol";
import { Observable } from "../observable";
import type { Change, Railway } from "../railway/railway";
import type { SendCommand } from "./controls";

export type Input = "left" | "right" | "go" | "brake";

const FULL_LOCK = Math.PI / 6;
/** In m/s². A key is all or nothing, so the lock is halved, up to `MOST_HALVINGS` times, to corner about this hard. */
const CORNERING = 16;
const MOST_HALVINGS = 4;
const REVERSING_SPEED = 5;
const AT_REST = { theta: 0, speed: 0 };

export class CarControls extends Observable {
  readonly #railway: Railway;
  readonly #order: SendCommand;
  /** By the key or the finger that holds it. */
  readonly #held = new Map<unknown, Input>();
  #car: CarState | undefined;
  #sent = AT_REST;
  /** Whether this page has steered the picked car. Another of the member's pages may be the one that drives it. */
  #steered = false;

  constructor(railway: Railway, order: SendCommand) {
    super();
    this.#railway = railway;
    this.#order = order;
    railway.subscribe((change) => this.#follow(change));
  }

  /** While there is one, the keys, the desk and the camera are its own and not the train's. */
  get car(): CarState | undefined {
    return this.#car;
  }

  /** Whether this member drives the picked car. */
  get isMine(): boolean {
    return Boolean(this.#car?.driver) && this.#car?.driver === this.#railway.me?.id;
  }

  holds(input: Input): boolean {
    return [...this.#held.values()].includes(input);
  }

  /** Picking takes nothing: the first press does. A car that is left behind is parked. */
  pick(id: string | undefined): void {
    if (id === this.#car?.id) return;
    if (this.#steered) this.leave("parkCar");
    this.#forget();
    this.#car = id === undefined ? undefined : this.#railway.traffic.cars.get(id);
    this.announce();
  }

  /** With none picked, it starts at the member's own car, or else at one that is parked. */
  pickNext(): void {
    const cars = [...this.#railway.traffic.cars.values()];
    const own = cars.find(({ driver }) => driver && driver === this.#railway.me?.id);
    const first = own ?? cars.find(({ driver, selfDriving }) => !driver && !selfDriving) ?? cars[0];
    this.pick((this.#car ? cars[(cars.indexOf(this.#car) + 1) % cars.length] : first)?.id);
  }

  press(source: unknown, input: Input): void {
    if (!this.#car) return;
    this.#held.set(source, input);
    this.#steer();
    this.announce();
  }

  /** With no `source`, it lets go of everything. */
  release(source?: unknown): void {
    if (source === undefined) this.#held.clear();
    else this.#held.delete(source);
    this.#steer();
    this.announce();
  }

  leave(type: "parkCar" | "selfDrive"): void {
    if (!this.#car) return;
    // A key that came up afterwards would take the car back.
    this.#forget();
    void this.#order({ type, car: this.#car.id });
    this.announce();
  }

  #steer(always = false): void {
    const car = this.#car;
    if (!car) return;
    const [go, brake] = [this.holds("go"), this.holds("brake")];
    const turn = Number(this.holds("right")) - Number(this.holds("left"));
    const wish = { theta: turn * lockOf(car), speed: go === brake ? 0 : go ? car.maxSpeed : -REVERSING_SPEED };
    if (!always && wish.theta === this.#sent.theta && wish.speed === this.#sent.speed) return;
    this.#sent = wish;
    this.#steered = true;
    void this.#order({ type: "steer", car: car.id, ...wish }).then((accepted) => {
      if (accepted || this.#sent !== wish || this.isMine) return;
      this.#forget();
      this.announce();
    });
  }

  #follow(change: Change): void {
    const [before, wasMine] = [this.#car, this.isMine];
    if (!before) return;
    this.#car = this.#railway.traffic.cars.get(before.id);
    if (!this.#car || (!this.isMine && (wasMine || change.type === "welcome"))) {
      this.#forget();
    } else if (change.type === "welcome") {
      // The car may still hang on a socket that the server has not missed yet. The new one is live in a moment.
      this.#held.clear();
      if (this.#steered) queueMicrotask(() => this.#steer(true));
    } else if (this.#held.size > 0) {
      // The lock follows the speed.
      this.#steer();
    }
    this.announce();
  }

  #forget(): void {
    this.#held.clear();
    this.#sent = AT_REST;
    this.#steered = false;
  }
}

function lockOf({ speed, wheelbase }: CarState): number {
  const wanted = Math.atan2(CORNERING * wheelbase, speed ** 2);
  return FULL_LOCK / 2 ** Math.min(Math.max(Math.round(Math.log2(FULL_LOCK / wanted)), 0), MOST_HALVINGS);
}
