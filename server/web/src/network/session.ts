// A stay on one layout: keeps a Railway up to date from the socket and REST, and carries commands the other way.

import type { Command, LayoutSummary, Problem } from "../protocol";
import { type AreaEvent, isAreaEvent, Railway } from "../state/railway";
import { nextState } from "../state/routes";
import { refusalInWords } from "../state/words";
import { API_ROOT, type Api, layoutPath } from "./api";
import { type Area, NO_AREA, WATCHED_WHOLE } from "./area";
import { Connection, type News, type Status } from "./connection";
import { followRoads } from "./road-fetcher";

const REFETCH_MS = 2000;
/** How long trains and cars that enter or leave the area wait for others, if no other news comes. */
const GATHER_MS = 100;

export interface SessionHooks {
  onStatus(status: Status): void;
  onRefusal(words: string): void;
}

export class Session {
  readonly railway = new Railway();
  readonly api: Api;
  readonly layout: string;
  /** Aborted when the member leaves the layout. */
  readonly signal: AbortSignal;
  summary: LayoutSummary;

  readonly #connection: Connection;
  readonly #hooks: SessionHooks;
  /** A new area brings them by the thousand, and lists must not be made again for each. */
  readonly #areaEvents: AreaEvent[] = [];
  #welcomes = 0;
  /** Settles when a request for a new token has been answered. */
  #renewal: Promise<unknown> | undefined;

  constructor(api: Api, summary: LayoutSummary, hooks: SessionHooks, signal: AbortSignal) {
    this.api = api;
    this.layout = summary.id;
    this.summary = summary;
    this.signal = signal;
    this.#hooks = hooks;

    const url = `${location.origin.replace("http", "ws")}${API_ROOT}${layoutPath(this.layout)}/ws`;
    this.#connection = new Connection(url, api.token, this.isSmall ? null : NO_AREA, {
      onNews: (news) => this.#hear(news),
      onStatus: (status) => this.#report(status),
    });
    followRoads(this.railway, (objId) => api.road(this.layout, objId), signal);
    const check = () => this.#connection.check();
    addEventListener("online", check, { signal });
    addEventListener("offline", check, { signal });
    document.addEventListener("visibilitychange", check, { signal });
    signal.addEventListener("abort", () => this.#connection.close());
  }

  get title(): string {
    return this.summary.name ?? this.layout;
  }

  /** Whether the layout should be watched whole. */
  get isSmall(): boolean {
    return this.summary.axles <= WATCHED_WHOLE;
  }

  /** Unless it is null, the railway has only some of the layout's trains and cars. */
  get area(): Area {
    return this.#connection.area;
  }

  /** Resolves to the refusal, which is not shown, or to nothing if the command was accepted. */
  send(command: Command): Promise<Problem | undefined> {
    return this.#connection.send(command);
  }

  /** Resolves to whether the command was accepted. A refusal is shown. */
  async order(command: Command): Promise<boolean> {
    const refusal = await this.send(command);
    if (refusal && !this.signal.aborted) this.#hooks.onRefusal(refusalInWords(this.railway, command, refusal));
    return !refusal;
  }

  /** Asks for the state after the one on show, so that two members who tap at once do not undo each other. */
  throwSwitch(objId: string): void {
    const { track, switches } = this.railway;
    const state = track && nextState(track, objId, switches.get(objId) ?? 0);
    if (state !== undefined) void this.order({ type: "setSwitch", switch: objId, state });
  }

  /** The old token's socket is closed, so `onRenewed` has to leave this session for one with the new token. */
  async renewToken(onRenewed: (token: string) => void): Promise<void> {
    const renewal = this.api.renewOwnToken().then(({ token }) => onRenewed(token));
    this.#renewal = renewal.catch(() => undefined);
    await renewal;
  }

  /** The socket may be closed before the new token has arrived, which must not be taken for being thrown out. */
  async #report(status: Status): Promise<void> {
    if (status.is === "ended") await this.#renewal;
    if (!this.signal.aborted) this.#hooks.onStatus(status);
  }

  #hear(news: News): void {
    if (isAreaEvent(news)) {
      if (this.#areaEvents.push(news) === 1) setTimeout(() => this.#applyAreaEvents(), GATHER_MS);
      return;
    }
    this.#applyAreaEvents();
    if (news.type === "welcome") {
      this.railway.welcome(news);
      void this.#fetchTrack(++this.#welcomes);
    } else if (news.type === "frame") {
      this.railway.applyFrame(news);
    } else {
      this.railway.applyEvent(news);
    }
  }

  #applyAreaEvents(): void {
    if (this.#areaEvents.length > 0) this.railway.applyAreaEvents(this.#areaEvents.splice(0));
  }

  /** Any welcome may follow a replacement of the layout. Tries until it has the track, or a newer welcome takes over. */
  async #fetchTrack(welcome: number): Promise<void> {
    const { api, layout } = this;
    const requests = Promise.all([api.summary(layout), api.track(layout), api.backdrop(layout), api.roads(layout)]);
    const fetched = await requests.catch(() => undefined);
    if (welcome !== this.#welcomes || this.signal.aborted) return;
    if (fetched) {
      this.summary = fetched[0];
      this.railway.setTrack(fetched[1], fetched[2], fetched[3]);
    } else {
      setTimeout(() => this.#fetchTrack(welcome), REFETCH_MS);
    }
  }
}
