// Looking back: which session is on show, where in it, and whether it is playing.

import { signal } from "@preact/signals";
import type { LookBack, Member, PastSession, Schematic } from "../../protocol";
import type { Session } from "../session/session";
import { ClipFetcher } from "./clip-fetcher";
import { ClipList, type Mark } from "./clip-list";
import { PastRailway } from "./past-railway";

export const SPEEDS = [1, 4, 15, 60];
/** Whoever looks back at a session that is under way most likely wants what has just happened. */
const JUST_NOW_S = 60;
/** A jump to a notable moment lands this long before it. */
const RUN_UP_S = 3;
/** A hidden page draws nothing, and should not find the session over when it is shown again. */
const LONGEST_STRIDE_MS = 1000;
/** At the end of a session that is under way, a list that is older than this is fetched again. */
const STALE_MS = 5000;
const CLIPS_AHEAD = 2;

/** The position at which a jump to a mark lands. */
export function runUpTo({ position }: Mark): number {
  return Math.max(position - RUN_UP_S, 0);
}

export class Playback {
  /** All that are kept, oldest first. */
  readonly sessions;
  readonly list;
  /** In seconds. */
  readonly position = signal(0);
  readonly isPlaying = signal(false);
  readonly speed = signal(1);
  /** Whether the picture waits for a clip. */
  readonly isLoading = signal(false);
  /** That of the clip on show. */
  readonly schematic = signal<Schematic>();
  onError = (_error: unknown) => {};

  readonly #session: Session;
  readonly #railway: PastRailway;
  readonly #fetcher: ClipFetcher;
  readonly #closing = new AbortController();
  #listedMs = performance.now();
  #request: number | undefined;
  #isOpen = false;

  /** `kept` has a session at least. It starts with the last. */
  constructor(session: Session, member: Member, kept: LookBack) {
    this.#session = session;
    this.#railway = new PastRailway(member);
    this.#fetcher = new ClipFetcher(session.api, session.railway);
    this.sessions = signal(kept.sessions);
    const list = new ClipList(kept.sessions.at(-1) as PastSession);
    this.list = signal(list);
    // A session has no end if the layout was replaced during it.
    const isUnderWay = !list.hasEnded && session.railway.operations.running;
    this.position.value = isUnderWay ? Math.max(list.seconds - JUST_NOW_S, 0) : 0;
  }

  /** Aborted once the present is on show again. */
  get closed(): AbortSignal {
    return this.#closing.signal;
  }

  /** What the fast clock reads in the picture, if there is one. */
  get clock(): number | undefined {
    return this.isLoading.value ? this.list.value.clockAt(this.position.value) : this.#railway.signalling.clock.seconds;
  }

  /** Resolves when `open` has something to show. */
  async prepare(): Promise<void> {
    const { clip, tick } = this.list.value.placeAt(this.position.value);
    this.#railway.show(await this.#fetcher.fetch(clip), tick);
  }

  open(): void {
    this.#isOpen = true;
    this.#session.onShow.show(this.#railway);
    this.#railway.rewind();
    this.#show();
  }

  close(): void {
    this.#isOpen = false;
    this.pause();
    this.#session.onShow.show(undefined);
    this.#closing.abort();
  }

  choose(session: PastSession): void {
    this.list.value = new ClipList(session);
    this.seek(0);
  }

  seek(position: number): void {
    this.position.value = Math.min(Math.max(position, 0), this.list.value.seconds);
    this.#show();
  }

  /** To the next notable moment, or the one before; or else to that end of the session. */
  jump(direction: 1 | -1): void {
    const [{ marks, seconds }, now] = [this.list.value, this.position.value];
    const places = marks.map(runUpTo);
    // While it plays, the place that it has just left is always a little way back.
    const behind = now - (this.isPlaying.value ? this.speed.value : 0);
    this.seek(direction > 0 ? (places.find((it) => it > now) ?? seconds) : (places.findLast((it) => it < behind) ?? 0));
  }

  /** To the next of `SPEEDS`, or the one before. */
  changeSpeed(direction: 1 | -1): void {
    this.speed.value = SPEEDS[SPEEDS.indexOf(this.speed.value) + direction] ?? this.speed.value;
  }

  toggle(): void {
    if (this.isPlaying.value) this.pause();
    else this.play();
  }

  play(): void {
    const list = this.list.value;
    if (this.position.value >= list.seconds && list.hasEnded) this.seek(0);
    this.pause();
    this.isPlaying.value = true;
    let lastMs: number | undefined;
    const step = (nowMs: number) => {
      this.#request = requestAnimationFrame(step);
      this.#advance(Math.min(nowMs - (lastMs ?? nowMs), LONGEST_STRIDE_MS) / 1000);
      lastMs = nowMs;
    };
    this.#request = requestAnimationFrame(step);
  }

  pause(): void {
    this.isPlaying.value = false;
    if (this.#request !== undefined) cancelAnimationFrame(this.#request);
  }

  #advance(seconds: number): void {
    if (this.isLoading.value) return;
    const list = this.list.value;
    if (this.position.value < list.seconds) {
      this.seek(this.position.value + seconds * this.speed.value);
      // A failure is reported when the clip is wanted.
      for (const clip of list.clipsAfter(this.position.value, CLIPS_AHEAD)) this.#fetcher.fetch(clip).catch(() => {});
    } else if (!list.hasEnded && performance.now() - this.#listedMs > STALE_MS) {
      void this.#wait(this.#listAgain());
    } else {
      this.pause();
    }
  }

  async #listAgain(): Promise<void> {
    const { sessions } = await this.#session.api.call("GET /layouts/{id}/look-back");
    const place = this.list.value.placeAt(this.position.value);
    this.#listedMs = performance.now();
    for (const session of sessions) {
      const list = new ClipList(session);
      const position = list.positionOf(place);
      if (position !== undefined)
        [this.sessions.value, this.list.value, this.position.value] = [sessions, list, position];
    }
  }

  #show(): void {
    if (!this.#isOpen) return;
    const { clip, tick } = this.list.value.placeAt(this.position.value);
    const fetched = this.#fetcher.peek(clip);
    if (fetched) {
      this.#railway.show(fetched, tick);
      this.schematic.value = fetched.schematic;
    } else if (!this.isLoading.value) {
      // One at a time, so that a dragged scrubber fetches only where it has got to.
      void this.#wait(this.#fetcher.fetch(clip));
    }
  }

  async #wait(work: Promise<unknown>): Promise<void> {
    this.isLoading.value = true;
    try {
      await work.finally(() => (this.isLoading.value = false));
      this.#show();
    } catch (error) {
      this.pause();
      if (this.#isOpen) this.onError(error);
    }
  }
}
