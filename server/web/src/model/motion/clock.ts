// Which tick to show now. It runs a little behind the frames, by more when they come unevenly,
// and mends its errors by changing pace, so that the picture never steps back and seldom skips.

/** Kept in hand beyond the lateness seen so far. */
const MARGIN_MS = 25;
const MOST_JITTER_MS = 400;
/** An error this large is no jitter: the server's clock has jumped, or the page has slept. */
const RESYNC_MS = 1000;
/** An error is worked off over about this long, at a pace that differs from real time by at most `MOST_SLEW`. */
const SLEW_MS = 600;
const MOST_SLEW = 0.25;
/** Each frame's weight in the mean time of arrival, and what it leaves of the worst lateness. */
const ARRIVAL_WEIGHT = 0.03;
const JITTER_KEPT = 0.995;

export class PlaybackClock {
  readonly #tickMs: number;
  /** When tick 0 would have arrived, on average. */
  #originMs: number | undefined;
  #jitterMs = 0;
  #newest = Number.NEGATIVE_INFINITY;
  #shown = Number.NEGATIVE_INFINITY;
  #shownAtMs = 0;

  constructor(tickRate: number) {
    this.#tickMs = 1000 / tickRate;
  }

  /** Lets the next frame set the time afresh, as it may when nothing is moving. */
  release(): void {
    this.#originMs = undefined;
  }

  observe(tick: number, nowMs: number): void {
    const originMs = nowMs - tick * this.#tickMs;
    const lateMs = originMs - (this.#originMs ?? Number.NEGATIVE_INFINITY);
    // To the picture, a missed frame is one that came as late as the next.
    const missedMs = Math.max(0, tick - this.#newest - 1) * this.#tickMs;
    this.#newest = tick;
    if (Math.abs(lateMs) > RESYNC_MS) {
      this.#originMs = originMs;
      this.#shown = this.#due(nowMs, originMs);
      this.#shownAtMs = nowMs;
    } else {
      this.#originMs = originMs - lateMs * (1 - ARRIVAL_WEIGHT);
      this.#jitterMs = Math.max(Math.min(lateMs + missedMs, MOST_JITTER_MS), this.#jitterMs * JITTER_KEPT);
    }
  }

  /** The tick to show, with a fraction. It is never past the newest frame, so nothing is guessed. */
  advance(nowMs: number): number {
    if (this.#originMs === undefined || nowMs <= this.#shownAtMs) return this.#shown;
    const due = this.#due(nowMs, this.#originMs);
    const elapsed = (nowMs - this.#shownAtMs) / this.#tickMs;
    const error = due - (this.#shown + elapsed);
    const slew = Math.max(-MOST_SLEW, Math.min(MOST_SLEW, (error * this.#tickMs) / SLEW_MS));
    const correction = Math.abs(elapsed * slew) < Math.abs(error) ? elapsed * slew : error;
    const next = error * this.#tickMs > RESYNC_MS ? due : this.#shown + elapsed + correction;
    this.#shown = Math.min(next, this.#newest);
    this.#shownAtMs = nowMs;
    return this.#shown;
  }

  /** Whether the next frame is so overdue that nothing can be said to be moving. */
  isStarved(nowMs: number): boolean {
    return this.#originMs === undefined || (this.#due(nowMs, this.#originMs) - this.#newest) * this.#tickMs > RESYNC_MS;
  }

  #due(nowMs: number, originMs: number): number {
    return (nowMs - originMs - this.#jitterMs - MARGIN_MS) / this.#tickMs - 1;
  }
}
