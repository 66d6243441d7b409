// Which times the graph shows. It moves on with the clock until the member drags it away.

import { signal } from "@preact/signals";
import { DAY_S } from "../../model/railway/fast-clock";
import type { TrainGraph } from "../../protocol";
import type { Span } from "./plot";

/** In the fast clock's seconds. */
const [SHORTEST, LONGEST] = [300, 2 * DAY_S];
/** At first, a pixel stands for so many real seconds. */
const USUAL_SECONDS = 1.2;
/** A stopped clock is taken to have this rate. */
const USUAL_RATE = 6;
/** The share of the picture that lies before the present. */
const PAST = 0.3;

export class TimeWindow {
  readonly #length = signal<number | undefined>(undefined);
  readonly #start = signal<number | undefined>(undefined);

  get followsClock(): boolean {
    return this.#start.value === undefined;
  }

  span({ rate }: TrainGraph, now: number, pixels: number): Span {
    const length = bounded(this.#length.value ?? pixels * USUAL_SECONDS * ((rate ?? 1) || USUAL_RATE));
    const start = this.#start.value ?? now - PAST * length;
    return [start, start + length];
  }

  follow(): void {
    this.#start.value = undefined;
  }

  show([from, to]: Span): void {
    [this.#start.value, this.#length.value] = [from, bounded(to - from)];
  }

  /** About a time, which stays where it is; or else about the present, or the middle if that is not followed. */
  zoom([from, to]: Span, factor: number, about?: number): void {
    const [length, fixed] = [bounded((to - from) / factor), about ?? (from + to) / 2];
    if (about !== undefined || !this.followsClock) this.#start.value = fixed - ((fixed - from) * length) / (to - from);
    this.#length.value = length;
  }

  showAll({ trains, now, until }: TrainGraph): void {
    const traces = trains.flatMap(({ planned, actual }) => [...planned, ...actual]);
    const ends = traces.flatMap(({ points }) => [points[0]?.[0] ?? now, points.at(-1)?.[0] ?? now]);
    const from = ends.reduce((least, time) => Math.min(least, time), now);
    const to = ends.reduce((most, time) => Math.max(most, time), until);
    this.show([from - (to - from) / 40, to + (to - from) / 40]);
  }
}

function bounded(length: number): number {
  return Math.min(Math.max(length, SHORTEST), LONGEST);
}
