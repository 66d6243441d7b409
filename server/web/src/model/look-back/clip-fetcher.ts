// Fetches clips with the track that each ran on and its schematic, and keeps the last few.

import type { Api } from "../../api/client";
import { edited } from "../../geometry/track-index";
import type { Clip, ClipSummary, PastTrack, Schematic } from "../../protocol";
import type { Railway } from "../railway/railway";

const CLIPS_KEPT = 12;
const TRACKS_KEPT = 3;
/** In metres. The present's track and backdrop come rounded in other ways than the past's. */
const TOLERANCE = { track: 0.001, backdrop: 0.1 };

export interface FetchedClip {
  summary: ClipSummary;
  clip: Clip;
  /** With the clip's edits made. Clips that follow each other share its parts, so that no view draws them again. */
  ground: PastTrack;
  schematic: Schematic;
}

export class ClipFetcher {
  readonly #api: Api;
  readonly #present: Railway;
  readonly #clips = new Map<string, Promise<FetchedClip>>();
  readonly #ready = new WeakMap<Promise<FetchedClip>, FetchedClip>();
  readonly #tracks = new Map<string, Promise<PastTrack>>();
  readonly #editedTracks = new Map<string, Promise<PastTrack>>();
  readonly #schematics = new Map<string, Promise<Schematic>>();

  constructor(api: Api, present: Railway) {
    this.#api = api;
    this.#present = present;
  }

  /** Nothing unless it has arrived. */
  peek(summary: ClipSummary): FetchedClip | undefined {
    const asked = this.#clips.get(keyOf(summary));
    return asked && this.#ready.get(asked);
  }

  async fetch(summary: ClipSummary): Promise<FetchedClip> {
    const asked = remember(this.#clips, keyOf(summary), CLIPS_KEPT, async () => {
      const clip = await this.#api.call("GET /layouts/{id}/look-back/clips/{clip}", { clip: summary.number });
      const fetch = () =>
        this.#api.call("GET /layouts/{id}/look-back/clips/{clip}/schematic", { clip: summary.number });
      const [ground, schematic] = await Promise.all([
        this.#groundOf(clip, summary.number),
        remember(this.#schematics, clip.schematic, TRACKS_KEPT, fetch),
      ]);
      return { summary, clip, ground, schematic };
    });
    this.#ready.set(asked, await asked);
    return asked;
  }

  #groundOf({ track: id, edits }: Clip, clip: number): Promise<PastTrack> {
    return remember(this.#editedTracks, `${id} ${JSON.stringify(edits)}`, TRACKS_KEPT, async () => {
      const fetch = () => this.#api.call("GET /layouts/{id}/look-back/clips/{clip}/track", { clip });
      const past = await remember(this.#tracks, id, TRACKS_KEPT, fetch);
      const { track, backdrop, traffic } = this.#present;
      return {
        track: either(track, edits.reduce(edited, past.track), TOLERANCE.track),
        backdrop: either(backdrop, past.backdrop, TOLERANCE.backdrop),
        roads: either(traffic.roads as PastTrack["roads"], past.roads, TOLERANCE.track),
      };
    });
  }
}

/** The clip under way grows. */
function keyOf({ number, lastTick, moments }: ClipSummary): string {
  return `${number} ${lastTick} ${moments.length}`;
}

/** The one that was asked for longest ago is forgotten, and so is a failure. */
function remember<Value>(known: Map<string, Promise<Value>>, key: string, most: number, load: () => Promise<Value>) {
  const value = known.get(key) ?? load();
  known.delete(key);
  known.set(key, value);
  for (const old of [...known.keys()].slice(0, -most)) known.delete(old);
  value.catch(() => known.delete(key));
  return value;
}

/** The present's own object if it says the same, since that is drawn already. */
function either<Value>(present: Value | undefined, past: Value, tolerance: number): Value {
  return present && isAlike(present, past, tolerance) ? present : past;
}

function isAlike(one: unknown, other: unknown, tolerance: number): boolean {
  if (typeof one === "number" && typeof other === "number") return Math.abs(one - other) <= tolerance;
  if (!(one instanceof Object && other instanceof Object)) return (one ?? null) === (other ?? null);
  const keys = Object.keys(Object.keys(one).length > Object.keys(other).length ? one : other);
  return keys.every((key) => isAlike(Reflect.get(one, key), Reflect.get(other, key), tolerance));
}
