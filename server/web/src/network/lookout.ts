// Keeps asking the server which switches lie ahead of the picked train.

import type { Ahead, SwitchAhead } from "../protocol";
import type { Controls } from "../state/controls";
import { may } from "../state/roles";
import type { Session } from "./session";

const INTERVAL_MS = 300;

export class Lookout {
  /** Called when there is a new answer. */
  onChange = () => {};

  readonly #session: Session;
  readonly #controls: Controls;
  #known: { train: string; ahead: Ahead } | undefined;
  #stale = true;
  #asking = false;

  constructor(session: Session, controls: Controls) {
    this.#session = session;
    this.#controls = controls;
    session.railway.subscribe((change) => {
      const moved = change.type === "frame" && change.movers.some(({ handle }) => handle === controls.train?.handle);
      if (moved || change.type === "switchChanged" || change.type === "track") this.#stale = true;
    });
    const timer = setInterval(() => this.#ask(), INTERVAL_MS);
    session.signal.addEventListener("abort", () => clearInterval(timer));
  }

  /** The next switch that chooses the train's way, or failing that the next that it will trail through. */
  get next(): SwitchAhead | undefined {
    if (!this.#known || this.#known.train !== this.#controls.train?.id) return undefined;
    const switches = this.#controls.reversed ? this.#known.ahead.rear : this.#known.ahead.front;
    return switches.find(({ facing }) => facing) ?? switches[0];
  }

  throwNext(): void {
    if (this.next) this.#session.throwSwitch(this.next.switch);
  }

  async #ask(): Promise<void> {
    const train = this.#controls.train?.id;
    if (train === undefined || this.#asking || document.hidden) return;
    // Viewers can throw nothing, and an open layout's visitors all share one allowance of requests.
    if (!may(this.#session.railway.me, "driver")) return;
    if (!this.#stale && train === this.#known?.train) return;
    this.#stale = false;
    this.#asking = true;
    const ahead = await this.#session.api.ahead(this.#session.layout, train).catch(() => undefined);
    this.#asking = false;
    this.#known = ahead && { train, ahead };
    this.onChange();
  }
}
