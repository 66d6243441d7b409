// A stay on one layout: keeps a Railway up to date from the socket and REST, and carries commands the other way.

import { signal } from "@preact/signals";
import { type Area, NO_AREA, WATCHED_WHOLE } from "../../api/area";
import { API_ROOT, Api } from "../../api/client";
import { Connection, type Status, type Update } from "../../api/connection";
import type { SignIn } from "../../api/keyring";
import type { Command, LayoutSummary, Problem } from "../../protocol";
import { unpackBackdrop } from "../../protocol/backdrop";
import { type AreaEvent, isAreaEvent, Railway } from "../railway/railway";
import { nextState } from "../railway/switch-states";
import { RailwayOnShow } from "./railway-on-show";
import { followRoads } from "./road-fetcher";

const REFETCH_MS = 2000;
/** How long trains and cars that enter or leave the area wait for others, if nothing else comes. */
const GATHER_MS = 100;

/** These change nothing on the railway, so they may be sent while the past is on show. */
const HARMLESS: Command["type"][] = ["chat", "ping", "setArea"];
const IN_THE_PAST: Problem = { code: "in_the_past", detail: "the past is on show" };

export class Session {
  /** Always the present. */
  readonly railway = new Railway();
  readonly onShow = new RailwayOnShow(this.railway);
  readonly api: Api;
  readonly layout: string;
  /** A visitor has none. */
  readonly signIn: SignIn | undefined;
  /** Aborted when the member leaves the layout. */
  readonly signal: AbortSignal;
  readonly status = signal<Status>({ is: "connecting" });
  readonly summary;
  /** Tells the member of a refusal. */
  onRefusal = (_command: Command, _problem: Problem) => {};

  readonly #connection: Connection;
  /** A new area brings them by the thousand, and lists must not be made again for each. */
  readonly #areaEvents: AreaEvent[] = [];
  #welcomes = 0;

  constructor(signIn: SignIn | undefined, summary: LayoutSummary, leaving: AbortSignal) {
    this.api = new Api(signIn?.token, summary.id);
    this.api.objection = () => this.#objection;
    this.layout = summary.id;
    this.signIn = signIn;
    this.summary = signal(summary);
    this.signal = leaving;

    const url = `${location.origin.replace("http", "ws")}${API_ROOT}/layouts/${encodeURIComponent(this.layout)}/ws`;
    this.#connection = new Connection(url, signIn?.token, this.isSmall ? null : NO_AREA, {
      onUpdate: (update) => this.#apply(update),
      onStatus: (status) => {
        this.status.value = status;
      },
    });
    followRoads(this.railway, (objId) => this.api.call("GET /layouts/{id}/roads/{objId}", { objId }), leaving);
    const check = () => this.#connection.check();
    addEventListener("online", check, { signal: leaving });
    addEventListener("offline", check, { signal: leaving });
    document.addEventListener("visibilitychange", check, { signal: leaving });
    leaving.addEventListener("abort", () => this.#connection.close());
  }

  get title(): string {
    return this.summary.value.name ?? this.layout;
  }

  /** Whether the layout should be watched whole. */
  get isSmall(): boolean {
    return this.summary.peek().axles <= WATCHED_WHOLE;
  }

  /** Unless it is null, the railway has only some of the layout's trains and cars. */
  get area(): Area {
    return this.#connection.area;
  }

  /** A command's events come before its reply, so an event that finds one here is of this page's own doing. */
  get unanswered(): Command[] {
    return this.#connection.unanswered;
  }

  /** Resolves to the refusal, which is not shown, or to nothing if the command was accepted. */
  send(command: Command): Promise<Problem | undefined> {
    const objection = HARMLESS.includes(command.type) ? undefined : this.#objection;
    return objection ? Promise.resolve(objection) : this.#connection.send(command);
  }

  /** Resolves to whether the command was accepted. A refusal is shown. */
  async order(command: Command): Promise<boolean> {
    const refusal = await this.send(command);
    if (refusal && !this.signal.aborted) this.onRefusal(command, refusal);
    return !refusal;
  }

  /** Asks for the state after the one on show, so that two members who tap at once do not undo each other. */
  throwSwitch(objId: string): void {
    const { track, switches } = this.railway;
    const state = track && nextState(track, objId, switches.get(objId) ?? 0);
    if (state !== undefined) void this.order({ type: "setSwitch", switch: objId, state });
  }

  /** Whoever sees the past cannot tell what a change would do to the present. */
  get #objection(): Problem | undefined {
    return this.onShow.isPast.peek() ? IN_THE_PAST : undefined;
  }

  #apply(update: Update): void {
    if (isAreaEvent(update)) {
      if (this.#areaEvents.push(update) === 1) setTimeout(() => this.#applyAreaEvents(), GATHER_MS);
      return;
    }
    this.#applyAreaEvents();
    if (update.type === "welcome") {
      this.railway.welcome(update);
      void this.#fetchTrack(++this.#welcomes);
    } else if (update.type === "frame") {
      this.railway.applyFrame(update);
    } else {
      if (update.type === "layoutRenamed") this.summary.value = { ...this.summary.value, name: update.name };
      this.railway.applyEvent(update);
    }
  }

  #applyAreaEvents(): void {
    if (this.#areaEvents.length > 0) this.railway.applyAreaEvents(this.#areaEvents.splice(0));
  }

  /** Any welcome may follow a replacement of the layout. Tries until it has the track, or a newer welcome takes over. */
  async #fetchTrack(welcome: number): Promise<void> {
    const { api } = this;
    const fetched = await Promise.all([
      api.call("GET /layouts/{id}"),
      api.call("GET /layouts/{id}/track", { query: { geometry: true, rounded: true } }),
      api.call("GET /layouts/{id}/backdrop/packed").then(unpackBackdrop),
      api.call("GET /layouts/{id}/roads"),
    ]).catch(() => undefined);
    if (welcome !== this.#welcomes || this.signal.aborted) return;
    if (fetched) {
      this.summary.value = fetched[0];
      this.railway.setTrack(fetched[1], fetched[2], fetched[3]);
    } else {
      setTimeout(() => this.#fetchTrack(welcome), REFETCH_MS);
    }
  }
}
