// One session's clips, laid end to end. A position is in seconds from the start of the first, so times in which nothing
// happened take up no room.

import type { ClipSummary, Moment, PastSession } from "../../protocol";

/** One in which nothing moves can still be landed on. */
const SHORTEST_S = 1;

export interface Place {
  clip: ClipSummary;
  /** With a fraction. */
  tick: number;
}

export interface Mark extends Moment {
  position: number;
}

export class ClipList {
  readonly session: PastSession;
  readonly seconds: number;
  readonly marks: Mark[];
  readonly #starts: number[] = [];

  constructor(session: PastSession) {
    this.session = session;
    let seconds = 0;
    for (const { firstTick, lastTick, tickRate } of session.clips) {
      this.#starts.push(seconds);
      seconds += Math.max((lastTick - firstTick) / tickRate, SHORTEST_S);
    }
    this.seconds = seconds;
    this.marks = session.clips.flatMap((clip, index) =>
      clip.moments.map((moment) => ({ ...moment, position: this.#positionIn(index, moment.tick) })),
    );
  }

  get hasEnded(): boolean {
    return this.marks.at(-1)?.kind === "sessionEnded";
  }

  placeAt(position: number): Place {
    const index = this.#indexAt(position);
    const clip = this.session.clips[index] as ClipSummary;
    const tick = clip.firstTick + (position - (this.#starts[index] ?? 0)) * clip.tickRate;
    return { clip, tick: Math.min(Math.max(tick, clip.firstTick), clip.lastTick) };
  }

  /** Nothing if that clip is not here. */
  positionOf({ clip, tick }: Place): number | undefined {
    const index = this.session.clips.findIndex(({ number }) => number === clip.number);
    return index < 0 ? undefined : this.#positionIn(index, tick);
  }

  clipsAfter(position: number, count: number): ClipSummary[] {
    const next = this.#indexAt(position) + 1;
    return this.session.clips.slice(next, next + count);
  }

  /** What the fast clock read, if there was one. */
  clockAt(position: number): number | undefined {
    const { clip, tick } = this.placeAt(position);
    return clip.clock ? clip.clock.seconds + ((tick - clip.clock.tick) / clip.tickRate) * clip.clock.rate : undefined;
  }

  #indexAt(position: number): number {
    return Math.max(
      this.#starts.findLastIndex((start) => start <= position),
      0,
    );
  }

  #positionIn(index: number, tick: number): number {
    const { firstTick, lastTick, tickRate } = this.session.clips[index] as ClipSummary;
    return (this.#starts[index] ?? 0) + (Math.min(tick, lastTick) - firstTick) / tickRate;
  }
}
