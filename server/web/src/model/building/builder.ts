// A builder's hands: where the next piece goes, which piece that is, and the edits that are on their way.
// Steps wait in one queue, and each is made into a command only in its turn, because it starts where the last one ended.

import { bufferStops } from "../../geometry/track-index";
import type { Command, Extension, Problem, TrackChange } from "../../protocol";
import { pieceOf } from "../../protocol/obj-id";
import { Observable } from "../observable";
import { type Change, changesTrack, type Railway } from "../railway/railway";
import { nodeOf, type Site } from "./sites";

export type Mode = "drive" | "build" | "toy";

/** A shape from the catalogue with its sizes, as `extend` takes them. */
export type Choice = Omit<Extension, "node" | "position" | "heading">;

export interface Line {
  railway: Railway;
  /** Resolves to the refusal, if any, after the events that the command caused. */
  send(command: Command): Promise<Problem | undefined>;
  /** With no command, there was nowhere to lay the piece. */
  onRefusal(command: Command | undefined, problem: Problem): void;
}

const ORIGIN: Site = { position: [0, 0, 0], heading: 0 };
/** A hump, to show the way. */
const SAMPLE_PATH: Choice = {
  shape: "path",
  points: [0, 0, 0.6, 2, 3.4, 4, 3.4, 2, 0.6, 0, 0].map((height, index) => [index * 6, height, 0]),
};
const NO_SITE = { code: "no_site", detail: "choose an open end first, or bare ground" };
const NO_END = { code: "no_end", detail: "choose an open end first" };

export class Builder extends Observable {
  readonly #line: Line;
  #mode: Mode = "drive";
  #site: Site | undefined;
  #choice: Choice = { shape: "straight" };
  /** Each shape keeps the sizes that it was last given. */
  readonly #choices = new Map<string, Choice>([["path", SAMPLE_PATH]]);
  #refused: Command | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  /** Steps that were asked for before a refusal are dropped, since they were meant to follow what was refused. */
  #refusals = 0;
  #sending = false;
  /** The last edit, for as long as the working end is where that left it. */
  #last: Command | undefined;
  /** Between a welcome and its track. */
  #trackIsDue: { arrival: Promise<void>; arrive(): void } | undefined;

  constructor(line: Line) {
    super();
    this.#line = line;
    line.railway.subscribe((change) => this.#follow(change));
  }

  get mode(): Mode {
    return this.#mode;
  }

  /** The working end. There is none when a loop has just been closed. */
  get site(): Site | undefined {
    return this.#site;
  }

  get choice(): Choice {
    return this.#choice;
  }

  /** The edit that has just been refused for running into track. */
  get refused(): Command | undefined {
    return this.#refused;
  }

  get busy(): boolean {
    return this.#waiting > 0;
  }

  onMode(listener: (mode: Mode) => void): void {
    let known = this.#mode;
    this.subscribe(() => {
      if (known === this.#mode) return;
      known = this.#mode;
      listener(known);
    });
  }

  setMode(mode: Mode): void {
    this.#mode = mode;
    this.#refused = undefined;
    this.#site ??= this.#likeliestSite();
    this.announce();
  }

  choiceOf(shape: string): Choice {
    return this.#choices.get(shape) ?? { shape };
  }

  choose(choice: Choice): void {
    this.#choice = choice;
    this.#choices.set(choice.shape, choice);
    this.dismiss();
  }

  /** Forgets the refused edit. */
  dismiss(): void {
    this.#refused = undefined;
    this.announce();
  }

  moveTo(site: Site): Promise<boolean> {
    return this.#enqueue(async () => this.#settle(site));
  }

  moveToNextEnd(): Promise<boolean> {
    return this.#enqueue(async () => {
      const { track } = this.#line.railway;
      const ends = track ? [...bufferStops(track).keys()] : [];
      const node = ends[(ends.indexOf(nodeOf(this.#site) ?? "") + 1) % ends.length];
      return node !== undefined && this.#settle({ node });
    });
  }

  /** The command that would lay a piece. */
  extension(site = this.#site, choice = this.#choice): Command | undefined {
    return site && { type: "extend", ...choice, ...site };
  }

  /** In the full builder, the piece becomes the choice, so that the ghost shows one more of it. */
  lay(choice = this.#choice): Promise<boolean> {
    if (this.#mode === "build") this.#choice = choice;
    return this.#step(() => this.extension(this.#site, choice), NO_SITE);
  }

  closeLoop(): Promise<boolean> {
    return this.#step(() => {
      const node = nodeOf(this.#site);
      return node === undefined ? undefined : { type: "connect", node };
    }, NO_END);
  }

  /** Lifts the piece at the working end, if this member laid it. A crossing, a bridge or fitted track that has just been laid goes as a whole. */
  back(): Promise<boolean> {
    return this.#step(() => {
      const last = this.#last;
      if (last?.type === "connect" || (last?.type === "extend" && last.meeting)) return { type: "undo" };
      const node = nodeOf(this.#site);
      return { type: "back", piece: node && pieceOf(node) };
    }, NO_END);
  }

  /** Resolves to whether it was accepted. */
  edit(command: Command): Promise<boolean> {
    return this.#step(() => command, NO_SITE);
  }

  #settle(site: Site): true {
    this.#site = site;
    this.#last = this.#refused = undefined;
    return true;
  }

  #enqueue(step: () => Promise<boolean>): Promise<boolean> {
    const refusals = this.#refusals;
    this.#waiting++;
    const done = this.#queue.then(async () => {
      await this.#trackIsDue?.arrival;
      const accepted = refusals === this.#refusals && (await step());
      this.#waiting--;
      this.announce();
      return accepted;
    });
    this.#queue = done;
    this.announce();
    return done;
  }

  #step(make: () => Command | undefined, otherwise: Problem): Promise<boolean> {
    return this.#enqueue(async () => {
      const command = make();
      this.#sending = true;
      const problem = command ? await this.#line.send(command) : otherwise;
      this.#sending = false;
      const laysTrack = command?.type === "extend" || command?.type === "connect";
      this.#refused = laysTrack && problem?.code === "track_collision" ? command : undefined;
      if (problem) {
        this.#refusals++;
        this.#line.onRefusal(command, problem);
      } else {
        this.#last = command;
      }
      return !problem;
    });
  }

  #follow(change: Change): void {
    if (change.type === "welcome" && !this.#trackIsDue) {
      let arrive = () => {};
      const arrival = new Promise<void>((resolve) => {
        arrive = resolve;
      });
      this.#trackIsDue = { arrival, arrive };
    }
    if (!changesTrack(change)) return;
    if (change.type === "trackChanged") {
      this.#followEdit(change.change, this.#sending && change.by === this.#line.railway.me?.id);
    } else {
      if (!this.#isOpen(nodeOf(this.#site))) this.#site = this.#likeliestSite();
      this.#last = this.#refused = undefined;
      this.#trackIsDue?.arrive();
      this.#trackIsDue = undefined;
    }
    this.announce();
  }

  /** Somebody else's edit moves the working end only if it took that end. */
  #followEdit({ openEnds, added, removed }: TrackChange, own: boolean): void {
    if (added.edges.length === 0 && removed.length === 0) return;
    const node = nodeOf(this.#site);
    const isLost = node !== undefined && !this.#isOpen(node);
    if (!own && !isLost && this.#site !== ORIGIN && this.#line.railway.track?.edges.length) return;

    const next = openEnds.find((end) => this.#isOpen(end));
    if (next !== undefined) this.#site = { node: next };
    else if (isLost || node === undefined) this.#site = added.edges.length > 0 ? undefined : this.#likeliestSite();
    this.#last = this.#refused = undefined;
  }

  #isOpen(node: string | undefined): boolean {
    const { track } = this.#line.railway;
    return Boolean(track && node !== undefined && bufferStops(track).has(node));
  }

  #likeliestSite(): Site | undefined {
    const { track } = this.#line.railway;
    if (track?.edges.length === 0) return ORIGIN;
    const node = track && [...bufferStops(track).keys()].at(-1);
    return node === undefined ? undefined : { node };
  }
}
