// The time of day on the layout. It is a function of the tick, which is counted on here while no frames come.

import type { ClockState } from "../../protocol";
import { Stopwatch } from "./stopwatch";

export const DAY_S = 86_400;

export class FastClock {
  #setting: ClockState | undefined;
  /** The layout's ticks, as seconds. */
  readonly #elapsed = new Stopwatch();
  #tickRate = 30;
  #paused = false;

  /** From midnight of its first day. A layout may have no clock. */
  get seconds(): number | undefined {
    const setting = this.#setting;
    return setting && setting.seconds + (this.#elapsed.seconds - setting.tick / this.#tickRate) * setting.rate;
  }

  get setting(): ClockState | undefined {
    return this.#setting;
  }

  get rate(): number | undefined {
    return this.#setting?.rate;
  }

  start(setting: ClockState | undefined, tick: number, tickRate: number, paused: boolean): void {
    [this.#setting, this.#tickRate, this.#paused] = [setting, tickRate, paused];
    this.observe(tick);
  }

  set(setting: ClockState | undefined): void {
    this.#setting = setting;
    if (setting) this.observe(setting.tick);
  }

  observe(tick: number): void {
    this.#elapsed.set(tick / this.#tickRate, !this.#paused);
  }

  setPaused(paused: boolean): void {
    this.#paused = paused;
    this.#elapsed.set(this.#elapsed.seconds, !paused);
  }
}

/** As `08:30`. */
export function timeOfDay(seconds: number): string {
  const minutes = Math.floor((((seconds % DAY_S) + DAY_S) % DAY_S) / 60);
  return [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, "0")).join(":");
}
