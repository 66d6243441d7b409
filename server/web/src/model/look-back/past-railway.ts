// The railway at one tick of a clip. It is given the clip's state, events and frames as a socket would give them.

import { Unpacker } from "../../api/packed";
import type { ClipStep, Member } from "../../protocol";
import { isAreaEvent, Railway } from "../railway/railway";
import type { FetchedClip } from "./clip-fetcher";

/** A train is drawn on its way to the next frame, so steps are taken this long before their time. */
const LEAD_S = 0.5;

export class PastRailway extends Railway {
  override playhead = 0;

  readonly #viewer: Member;
  #clip: FetchedClip | undefined;
  #unpacker = new Unpacker();
  #stepsTaken = 0;

  /** Whatever their role, the member can only watch the past. */
  constructor(member: Member) {
    super();
    this.#viewer = { ...member, role: "viewer" };
  }

  show(fetched: FetchedClip, tick: number): void {
    const isOnward = fetched === this.#clip && tick >= this.playhead;
    this.playhead = tick;
    if (!isOnward) this.#begin(fetched);
    const [{ steps }, until] = [fetched.clip, tick + Math.ceil(LEAD_S * this.tickRate)];
    for (let step = steps[this.#stepsTaken]; step && step.tick <= until; step = steps[++this.#stepsTaken]) {
      this.#take(step);
    }
    this.signalling.clock.setPaused(true);
    this.signalling.clock.observe(tick);
  }

  /** The next `show` begins its clip again, for listeners who have missed it. */
  rewind(): void {
    this.#clip = undefined;
  }

  #begin(fetched: FetchedClip): void {
    const { summary, clip, ground } = fetched;
    [this.#clip, this.#unpacker, this.#stepsTaken] = [fetched, new Unpacker(), 0];
    // Events change the state's objects. Only the playback pauses, so what a `step` did is shown in motion.
    const state = { ...structuredClone(clip.state), paused: false };
    this.welcome({ tickRate: summary.tickRate, member: this.#viewer, state, present: [], chat: [] });
    if (this.track !== ground.track || this.traffic.roads !== ground.roads || this.backdrop !== ground.backdrop) {
      [this.traffic.roads, this.backdrop] = [ground.roads, ground.backdrop];
      this.setTrack(ground.track, ground.backdrop, ground.roads);
    }
  }

  #take({ events = [], frame }: ClipStep): void {
    for (const event of events) {
      if (event.type !== "pauseChanged" && !isAreaEvent(event)) this.applyEvent(structuredClone(event));
    }
    const bytes = frame && Uint8Array.from(atob(frame), (byte) => byte.charCodeAt(0));
    if (bytes) this.applyFrame(this.#unpacker.unpack(bytes.buffer));
  }
}
