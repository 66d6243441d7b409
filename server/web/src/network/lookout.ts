// Keeps asking the server which switches and signals lie ahead of the picked train, and which trains touch it.

import type { Ahead, SignalAhead, SwitchAhead, TrainState } from "../protocol";
import type { Controls } from "../state/controls";
import { type Coupling, couplingsOf, type Neighbours } from "../state/couplings";
import { type Change, changesTrack, changesTrains } from "../state/railway";
import { may } from "../state/roles";
import { hasEngine } from "../state/vehicles";
import type { Session } from "./session";

const INTERVAL_MS = 300;
const ALTERATIONS = ["switchChanged", "trainBlocked", "signalsChanged", "speedLimitChanged"];

export class Lookout {
  readonly #listeners = new Set<() => void>();
  readonly #session: Session;
  readonly #controls: Controls;
  #known: { train: TrainState; ahead: Ahead } | undefined;
  #stale = true;
  #asking = false;

  constructor(session: Session, controls: Controls) {
    this.#session = session;
    this.#controls = controls;
    session.railway.subscribe((change) => {
      this.#stale ||= this.#mayAlter(change);
    });
    const timer = setInterval(() => this.#ask(), INTERVAL_MS);
    session.signal.addEventListener("abort", () => clearInterval(timer));
  }

  /** The listener is called when there is a new answer. */
  subscribe(listener: () => void): void {
    this.#listeners.add(listener);
  }

  /** Those of the picked train, if this member may work them. */
  get couplings(): Coupling[] {
    const { train, engine } = this.#controls;
    return train && may(this.#session.railway.me, "driver") ? couplingsOf(train, engine, this.#neighbours) : [];
  }

  async work(coupling: Coupling | undefined): Promise<void> {
    if (!coupling) return;
    const { command } = coupling;
    const { api, layout } = this.#session;
    const [train, other] = [this.#controls.train, command.type === "couple" && this.#neighbours[command.end]];
    // The whole keeps the name of the train that couples, which should be the one with the engine.
    const yields = train && other && !hasEngine(train) && hasEngine(other);
    const theirs = yields && (await api.ahead(layout, other.id).catch(() => undefined));
    const end = theirs && (theirs.touchingFront === train.id ? "front" : theirs.touchingRear === train.id && "rear");
    await this.#session.order(end ? { type: "couple", train: other.id, end } : command);
  }

  /** The next switch that chooses the train's way, or failing that the next that it will trail through. */
  get next(): SwitchAhead | undefined {
    const switches = this.#controls.reversed ? this.#ahead?.rear : this.#ahead?.front;
    return switches?.find(({ facing }) => facing) ?? switches?.[0];
  }

  /** The next in the way that the train is moving, or would move. */
  get signal(): SignalAhead | undefined {
    const { train, reversed } = this.#controls;
    const backwards = train?.speed ? train.speed < 0 : reversed;
    return (backwards ? this.#ahead?.signalRear : this.#ahead?.signalFront) ?? undefined;
  }

  /** Under the train, in m/s. */
  get speedLimit(): number | undefined {
    return this.#ahead?.speedLimit ?? undefined;
  }

  throwNext(): void {
    if (this.next) this.#session.throwSwitch(this.next.switch);
  }

  get #ahead(): Ahead | undefined {
    return this.#known?.train.id === this.#controls.train?.id ? this.#known?.ahead : undefined;
  }

  get #neighbours(): Neighbours {
    if (!this.#known || this.#known.train !== this.#controls.train) return {};
    const { trains } = this.#session.railway;
    const { touchingFront, touchingRear } = this.#known.ahead;
    return { front: trains.get(touchingFront ?? ""), rear: trains.get(touchingRear ?? "") };
  }

  #mayAlter(change: Change): boolean {
    if (change.type !== "frame") {
      return changesTrains(change) || changesTrack(change) || ALTERATIONS.includes(change.type);
    }
    // Any train that comes to rest may have done so against this one.
    const watched = [this.#controls.train, ...Object.values(this.#neighbours)].map((train) => train?.handle);
    return change.movers.some(({ handle, speed }) => speed === 0 || watched.includes(handle));
  }

  async #ask(): Promise<void> {
    const { train } = this.#controls;
    if (train === undefined || this.#asking || document.hidden) return;
    // Viewers can throw nothing, and an open layout's visitors all share one allowance of requests.
    if (!may(this.#session.railway.me, "driver")) return;
    if (!this.#stale && train === this.#known?.train) return;
    this.#stale = false;
    this.#asking = true;
    const ahead = await this.#session.api.ahead(this.#session.layout, train.id).catch(() => undefined);
    this.#asking = false;
    this.#known = ahead && { train, ahead };
    for (const listener of this.#listeners) listener();
  }
}
