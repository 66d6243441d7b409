// Pointing at the railway. A tool says what it would do under the pointer, and the scene and the map show and do that.

import type { Slab } from "../geometry/slabs";
import type { TrackPlace } from "../geometry/track-places";
import type { Vector } from "../geometry/vector";
import type { Command, Spot } from "../protocol";
import type { MessageId } from "../text/messages";
import type { VehiclePose } from "./motion/pose";
import { Observable } from "./observable";

export interface Handhold {
  train: string;
  /** Of the vehicle, as it is drawn now, and whether it faces its train's rear. */
  locate(): { pose: VehiclePose; inverse: boolean } | undefined;
}

/** What is at one pixel of a view. */
export interface Aim {
  /** The track within reach; with `anyDistance`, the nearest in the picture. */
  track(anyDistance?: boolean): TrackPlace | undefined;
  /** With a `level`, as if the ground were at that height. */
  ground(level?: number): Vector | undefined;
  /** `size` is how far each thing spreads, in metres. */
  nearest<Thing extends { position: number[] }>(things: Iterable<Thing>, size?: number): Thing | undefined;
  road(): Slab | undefined;
  vehicle(): Handhold | undefined;
}

/** What a tap would work. */
export interface Target {
  position: Vector;
  /** A direction to show there. */
  arrow?: Vector;
  /** An edit to show as a ghost. */
  edit?: Command;
  /** Resolves to whether the tool's work is done. If not, it stays in hand. */
  use(): Promise<boolean>;
}

/** A road that is being drawn through `points`. */
export interface Sketch {
  points: Vector[];
  /** Each lies to both sides of its `line`. */
  bands: { line: Vector[]; width: number }[];
}

/** A place that a tool has been given. */
export interface Pin {
  position: Vector;
  arrow?: Vector;
  text?: string;
}

/** What a panel shows on the railway, such as a hint or a proposal. */
export interface Exhibit {
  pins?: Pin[];
  spots?: Spot[];
}

export interface Drag {
  moveTo(aim: Aim): void;
  end(): void;
}

export interface Tool {
  /** What the member is to point at. */
  prompt?: string;
  /** For the button that takes it up, to show that it is in hand. */
  name?: MessageId;
  /** Whether it may be used again and again, so that putting it down cancels nothing. */
  repeats?: true;
  marksJoints?: true;
  /** An edit to show as a ghost, where the pointer shows none. */
  edit?: Command;
  /** What it has drawn so far, with the place that the pointer is on. */
  sketch?(next: Vector | undefined): Sketch;
  pins?(): Pin[];
  find(aim: Aim): Target | undefined;
  /** A press that it takes does not move the view. */
  grab?(aim: Aim): Drag | undefined;
  /** Buttons beside the prompt, by their texts. Each resolves as a target's `use` does. */
  options?: { [Text in MessageId]?: () => Promise<boolean> };
}

const MARK_MS = 8000;

export class Pointer extends Observable {
  #held: Tool | undefined;
  #resting: Tool | undefined;
  #hovered: Target | undefined;
  #busy = false;
  #marked: Pin | undefined;
  #exhibit: Exhibit | undefined;

  get exhibit(): Exhibit | undefined {
    return this.#exhibit;
  }

  /** In place of any other. Returns what takes it away again. */
  show(exhibit: Exhibit): () => void {
    this.#exhibit = exhibit;
    this.announce();
    return () => {
      if (this.#exhibit === exhibit) this.#exhibit = undefined;
      this.announce();
    };
  }

  /** A place that is being pointed out to the member. */
  get marked(): Pin | undefined {
    return this.#marked;
  }

  mark(pin: Pin): void {
    this.#marked = pin;
    this.announce();
    setTimeout(() => {
      if (this.#marked === pin) this.#marked = undefined;
      this.announce();
    }, MARK_MS);
  }

  get tool(): Tool | undefined {
    return this.#held ?? this.#resting;
  }

  /** While a tool is held, a tap does nothing else. The resting one leaves levers, and what it has no use for, alone. */
  get held(): Tool | undefined {
    return this.#held;
  }

  get hovered(): Target | undefined {
    return this.#hovered;
  }

  /** Takes up a tool, or with none puts it down. */
  hold(tool: Tool | undefined): void {
    this.#held = tool;
    this.#hovered = undefined;
    this.announce();
  }

  /** Sets the tool that works when none is held, and puts down any that is. */
  rest(tool: Tool | undefined): void {
    this.#resting = tool;
    this.hold(undefined);
  }

  hover(target: Target | undefined): void {
    if (target === this.#hovered) return;
    this.#hovered = target;
    this.announce();
  }

  /** Uses a target or an option. A second tap before the server has answered must not do once-only work twice. */
  async work(action: () => Promise<boolean>): Promise<void> {
    const { tool } = this;
    if (!tool || this.#busy) return;
    this.#busy = !tool.repeats;
    const done = await action().finally(() => {
      this.#busy = false;
    });
    if (done && !tool.repeats && tool === this.#held) this.hold(undefined);
    else this.announce();
  }
}
