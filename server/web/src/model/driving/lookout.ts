// Keeps asking the server which switches and signals lie ahead of the picked train, and which trains touch it.

import type { Ahead, SignalAhead, SwitchAhead, TrainState } from "../../protocol";
import { may } from "../../protocol/roles";
import { Observable } from "../observable";
import { type Change, changesTrack, changesTrains } from "../railway/railway";
import { hasEngine } from "../railway/vehicles";
import type { Session } from "../session/session";
import type { Controls } from "./controls";
import { type Coupling, couplingsOf, type Neighbours } from "./couplings";

const INTERVAL_MS = 300;
/** The second tap of a double tap would find another coupling in the first one's place. */
const DOUBLE_TAP_MS = 450;
const ALTERATIONS = ["switchChanged", "trainBlocked", "signalsChanged", "aspectChanged", "speedLimitChanged"];

export class Lookout extends Observable {
  readonly #session: Session;
  readonly #controls: Controls;
  #known: { train: TrainState; ahead: Ahead } | undefined;
  #stale = true;
  #asking = false;
  #coupling = false;

  constructor(session: Session, controls: Controls) {
    super();
    this.#session = session;
    this.#controls = controls;
    session.railway.subscribe((change) => {
      this.#stale ||= this.#mayAlter(change);
    });
    const timer = setInterval(() => this.#ask(), INTERVAL_MS);
    session.signal.addEventListener("abort", () => clearInterval(timer));
  }

  /** Those of the picked train, if this member may work them. */
  get couplings(): Coupling[] {
    const { train, engine } = this.#controls;
    return train && may(this.#session.onShow.railway.me, "driver")
      ? couplingsOf(this.#session.railway, train, engine, this.#neighbours)
      : [];
  }

  async work(coupling: Coupling | undefined): Promise<void> {
    if (!coupling || this.#coupling) return;
    this.#coupling = true;
    await Promise.all([this.#couple(coupling), new Promise((rested) => setTimeout(rested, DOUBLE_TAP_MS))]);
    this.#coupling = false;
  }

  async #couple({ command }: Coupling): Promise<void> {
    const [train, other] = [this.#controls.train, command.type === "couple" && this.#neighbours[command.end]];
    // The whole keeps the name of the train that couples, which should be the one with the engine.
    const yields = train && other && !hasEngine(train) && hasEngine(other);
    const theirs = yields && (await this.#fetch(other.id));
    const end = theirs && (theirs.touchingFront === train.id ? "front" : theirs.touchingRear === train.id && "rear");
    await this.#session.order(end ? { type: "couple", train: other.id, end } : command);
  }

  /** The next switch that chooses the train's way, or failing that the next that it will trail through. */
  get next(): SwitchAhead | undefined {
    const switches = this.#controls.reversed ? this.#ahead?.rear : this.#ahead?.front;
    return switches?.find(({ facing }) => facing) ?? switches?.[0];
  }

  /** The next in the way that the train is moving, or would move. Its aspect is as old as its distance. */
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
    if (this.#session.onShow.isPast.peek()) return undefined;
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

  #fetch(objId: string): Promise<Ahead | undefined> {
    return this.#session.api.call("GET /layouts/{id}/trains/{objId}/ahead", { objId }).catch(() => undefined);
  }

  async #ask(): Promise<void> {
    const { train } = this.#controls;
    if (train === undefined || this.#asking || document.hidden) return;
    // Viewers can throw nothing, and an open layout's visitors all share one allowance of requests.
    if (!may(this.#session.onShow.railway.me, "driver")) return;
    if (!this.#stale && train === this.#known?.train) return;
    this.#stale = false;
    this.#asking = true;
    const ahead = await this.#fetch(train.id);
    this.#asking = false;
    this.#known = ahead && { train, ahead };
    this.announce();
  }
}
