// Trades sharpness for speed when frames are slow, and wins it back when they are quick.

/** `resolution` is a share of the display's; `shadows` is the side of the shadow map. */
const LEVELS = [
  { resolution: 1, shadows: 2048 },
  { resolution: 0.75, shadows: 2048 },
  { resolution: 0.6, shadows: 1024 },
  { resolution: 0.5, shadows: 0 },
] as const;

/** A phone that saves power draws every 33 ms, and is not struggling. */
const SLOW_MS = 42;
const QUICK_MS = 19;
const WINDOW_MS = 1000;
const FEWEST_FRAMES = 5;

export class Quality {
  #index = 0;
  #frames: number[] = [];
  #quickWindows = 0;
  /** Quick windows needed before stepping up. It doubles with each step down, so that the picture settles. */
  #patience = 2;

  get level(): { resolution: number; shadows: number } {
    return LEVELS[this.#index] ?? LEVELS[0];
  }

  /** Takes the time from a drawn frame to the next. It goes by the median, so one hitch changes nothing. */
  record(frameMs: number): void {
    const frames = this.#frames;
    frames.push(frameMs);
    if (frames.length < FEWEST_FRAMES || frames.reduce((sum, ms) => sum + ms) < WINDOW_MS) return;
    const median = frames.sort((a, b) => a - b)[frames.length >> 1] ?? 0;
    this.#frames = [];
    this.#quickWindows = median < QUICK_MS ? this.#quickWindows + 1 : 0;
    if (median > SLOW_MS && this.#index < LEVELS.length - 1) {
      this.#index++;
      this.#patience *= 2;
    } else if (this.#quickWindows >= this.#patience && this.#index > 0) {
      this.#index--;
      this.#quickWindows = 0;
    }
  }
}
