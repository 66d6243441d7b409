// Pointing at the track. While a tool is in hand, a tap in the scene or on the map gives it a place and does nothing else.

import type { Vector } from "../motion/vector";

export interface TrackPlace {
  edge: string;
  ess: number;
  position: Vector;
  /** The unit vector towards the edge's node B. */
  along: Vector;
}

export interface Tool {
  /** What the member is to point at. */
  prompt: string;
  /** Resolves to whether its work is done. If not, it stays in hand. */
  use(place: TrackPlace): Promise<boolean>;
  /** Buttons beside the prompt. Each resolves as `use` does. */
  options?: Record<string, () => Promise<boolean>>;
  /** Shows an arrow under the pointer: towards node B for 1, towards A for -1. */
  heading?: 1 | -1;
}

export class Pointer {
  readonly #listeners = new Set<() => void>();
  #tool: Tool | undefined;
  #hovered: TrackPlace | undefined;
  #busy = false;

  get tool(): Tool | undefined {
    return this.#tool;
  }

  get hovered(): TrackPlace | undefined {
    return this.#hovered;
  }

  subscribe(listener: () => void): void {
    this.#listeners.add(listener);
  }

  /** Takes up a tool, or with none puts it down. */
  hold(tool: Tool | undefined): void {
    this.#tool = tool;
    this.#hovered = undefined;
    this.#announce();
  }

  hover(place: TrackPlace | undefined): void {
    if (place === this.#hovered) return;
    this.#hovered = place;
    this.#announce();
  }

  /** Runs the tool or one of its options. A second tap before the server has answered must not do the work twice. */
  async work(action: (tool: Tool) => Promise<boolean>): Promise<void> {
    const tool = this.#tool;
    if (!tool || this.#busy) return;
    this.#busy = true;
    const done = await action(tool).finally(() => {
      this.#busy = false;
    });
    if (done && tool === this.#tool) this.hold(undefined);
    else this.#announce();
  }

  #announce(): void {
    for (const listener of this.#listeners) listener();
  }
}
