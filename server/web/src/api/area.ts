// Chooses the part of a large layout whose trains and cars the server is to send. A club's layout is watched whole.
// Each change costs a keyframe, so an area has a margin, and stands for as long as it serves.

import {
  around,
  contains,
  diagonal,
  type Extent,
  intersection,
  isEmpty,
  type Sight,
  union,
  widened,
} from "../geometry/extent";
import type { Vector } from "../geometry/vector";
import type { Problem } from "../protocol";

/** Least x, least z, greatest x and greatest z; null is the whole layout. */
export type Area = number[] | null;

/** Beyond every coordinate. */
export const NO_AREA: Area = [1e9, 1e9, 1e9, 1e9];

/** Up to this many axles the whole layout costs little, and complete lists are worth more than the saving. */
export const WATCHED_WHOLE = 10_000;

/** The margin is a share of the diagonal, but no less than so many metres. */
const MARGIN = { share: 0.1, least: 100 };
/** An area that is this many times as wide as it need be is given up. */
const WASTEFUL = 2;
/** In metres. The server sends what is a few hundred metres from an area, so a smaller one would hold no less. */
const LEAST_REACH = 50;
/** After any other refusal, asking for the same again would be of no use. */
const PASSING = new Set(["rate_limited", "unavailable"]);

export interface Wish {
  isWhole: boolean;
  /** None while nothing is on show. */
  sight: Sight | undefined;
  /** Where the trains and cars are that must not be lost, the dearest first. */
  held: Vector[];
}

export interface Line {
  /** What the server is sending. */
  readonly area: Area;
  send(command: { type: "setArea"; area: Area }): Promise<Problem | undefined>;
}

interface Choice {
  area: Area;
  isNarrowed: boolean;
}

export class AreaChooser {
  readonly #line: Line;
  /** With the choices that are left. It keeps to one wish, since a refusal says nothing about another. */
  #search: { wish: Wish; choices: Choice[] } | undefined;
  #asking = false;
  #settled: (Choice & { wish: Wish }) | undefined;

  constructor(line: Line) {
    this.#line = line;
  }

  /** Whether some of the sight has had to be left out. */
  get isNarrowed(): boolean {
    return this.#settled?.isNarrowed ?? false;
  }

  /** Sends one command at most, so whoever calls it sets the pace. */
  async pursue(wish: Wish): Promise<void> {
    if (this.#asking) return;
    if (wish.isWhole && this.#line.area === null) {
      this.#search = this.#settled = undefined;
      return;
    }
    if (!this.#search && this.#serves(wish)) return;
    this.#search ??= { wish, choices: choicesFor(wish) };
    const search = this.#search;
    const [choice] = search.choices;
    this.#asking = true;
    const refusal = choice && (await this.#line.send({ type: "setArea", area: choice.area }));
    this.#asking = false;
    if (refusal && !PASSING.has(refusal.code)) search.choices.shift();
    if (refusal) return;
    this.#search = undefined;
    this.#settled = { ...(choice ?? { area: this.#line.area, isNarrowed: true }), wish: search.wish };
  }

  #serves(wish: Wish): boolean {
    if (!this.#settled) return false;
    const { area, isNarrowed, wish: old } = this.#settled;
    if (area !== this.#line.area || wish.isWhole !== old.isWhole) return false;
    const [before, now] = [wanted(old), wanted(wish)];
    if (isEmpty(before) || isEmpty(now)) return isEmpty(before) === isEmpty(now);
    if (!contains(padded(before), now) || diagonal(padded(before)) > WASTEFUL * diagonal(padded(now))) return false;
    if (!isNarrowed) return true;
    // A narrowed area is much smaller than the sight, so it has to follow smaller moves.
    if (!contains(padded(now), before)) return false;
    const [from, to] = [placesOf(old), placesOf(wish)];
    const stays = (place: Vector, index: number) => contains(around(from[index] ?? [], MARGIN.least), around(place));
    return from.length === to.length && to.every(stays);
  }
}

/** The best first: all of the sight, then less and less about its middle, then only what is held. */
function choicesFor(wish: Wish): Choice[] {
  const { isWhole, sight, held } = wish;
  const choices: Choice[] = [{ area: areaOf(wanted(wish)), isNarrowed: false }];
  if (isWhole) choices.unshift({ area: null, isNarrowed: false });
  if (sight) {
    for (let reach = diagonal(sight.extent) / 6; reach >= LEAST_REACH; reach /= 2) {
      const extent = intersection(sight.extent, around(sight.middle, reach));
      choices.push({ area: areaOf(union([extent, spanOf(held)])), isNarrowed: true });
    }
  }
  for (let count = held.length; count > 0; count--) {
    choices.push({ area: areaOf(spanOf(held.slice(0, count))), isNarrowed: true });
  }
  return choices;
}

const spanOf = (places: Vector[]) => union(places.map((place) => around(place)));
const wanted = ({ sight, held }: Wish) => union([spanOf(held), ...(sight ? [sight.extent] : [])]);
const placesOf = ({ sight, held }: Wish) => (sight ? [sight.middle, ...held] : held);
const padded = (extent: Extent) => widened(extent, Math.max(MARGIN.least, MARGIN.share * diagonal(extent)));

function areaOf(extent: Extent): Area {
  if (isEmpty(extent)) return NO_AREA;
  const { west, north, east, south } = padded(extent);
  return [west, north, east, south].map(Math.round);
}
