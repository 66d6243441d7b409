// The layout as the server last described it. Nothing here predicts: only the server's messages change it.

import type { ChatLine, Event, Frame, Look, Member, Track, TrainState, Welcome } from "../protocol";

/** What has just happened to the railway. */
export type Change = Event | { type: "welcome" } | { type: "track" } | ({ type: "frame" } & Frame);

/** As many as a welcome brings. */
export const CHAT_LINES = 50;

export class Railway {
  /** With geometry. It is fetched after each welcome, so it may lag behind the rest. */
  track: Track | undefined;
  look: Look = "wood";
  tickRate = 30;
  paused = false;
  /** Who this page is, once it has been welcomed. */
  me: Member | undefined;
  chat: readonly ChatLine[] = [];

  #trains = new Map<string, TrainState>();
  #byHandle = new Map<number, TrainState>();
  #switches = new Map<string, number>();
  #pieceLooks = new Map<string, Look>();
  #present = new Map<string, Member>();
  readonly #listeners = new Set<(change: Change) => void>();

  /** By id. Frames keep `speed` up to date, but not the vehicles' transformations. */
  get trains(): ReadonlyMap<string, TrainState> {
    return this.#trains;
  }

  get switches(): ReadonlyMap<string, number> {
    return this.#switches;
  }

  get pieceLooks(): ReadonlyMap<string, Look> {
    return this.#pieceLooks;
  }

  get present(): ReadonlyMap<string, Member> {
    return this.#present;
  }

  /** The listener is called after each change has been applied. Returns what ends that. */
  subscribe(listener: (change: Change) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  welcome({ tickRate, member, state, present, chat }: Welcome): void {
    this.tickRate = tickRate;
    this.me = member;
    this.chat = chat;
    this.paused = state.paused;
    this.look = state.look;
    this.#trains = new Map(state.trains.map((train) => [train.id, train]));
    this.#byHandle = new Map(state.trains.map((train) => [train.handle, train]));
    this.#switches = new Map(Object.entries(state.switches));
    this.#pieceLooks = new Map(Object.entries(state.pieceLooks ?? {}));
    this.#present = new Map(present.map((member) => [member.id, member]));
    this.#announce({ type: "welcome" });
  }

  setTrack(track: Track): void {
    this.track = track;
    this.#announce({ type: "track" });
  }

  applyFrame(frame: Frame): void {
    for (const { handle, speed } of frame.movers) {
      const train = this.#byHandle.get(handle);
      if (train) train.speed = speed;
    }
    this.#announce({ ...frame, type: "frame" });
  }

  applyEvent(event: Event): void {
    switch (event.type) {
      case "switchChanged":
        this.#switches.set(event.switch, event.actualState);
        break;
      case "trainPlaced":
        this.#removeTrain(event.train.id);
        this.#trains.set(event.train.id, event.train);
        this.#byHandle.set(event.train.handle, event.train);
        break;
      case "trainRemoved":
        this.#removeTrain(event.train);
        break;
      case "throttleChanged":
        this.#changeTrain(event.train, { throttle: event.throttle });
        break;
      case "driverChanged":
        this.#changeTrain(event.train, { driver: event.driver, driverName: event.driverName });
        break;
      case "trainBlocked":
        this.#changeTrain(event.train, { blocked: event.blocked });
        break;
      case "trainUnblocked":
        this.#changeTrain(event.train, { blocked: null });
        break;
      case "pauseChanged":
        this.paused = event.paused;
        break;
      case "lookChanged":
        this.#changeLook(event.look, event.piece);
        break;
      case "memberArrived":
        this.#present.set(event.member.id, event.member);
        break;
      case "memberLeft":
        this.#present.delete(event.member);
        break;
      case "chat":
        this.chat = [...this.chat, event].slice(-CHAT_LINES);
        break;
    }
    this.#announce(event);
  }

  #changeTrain(id: string, fields: Partial<TrainState>): void {
    const train = this.#trains.get(id);
    if (train) Object.assign(train, fields);
  }

  #removeTrain(id: string): void {
    const train = this.#trains.get(id);
    if (train) this.#byHandle.delete(train.handle);
    this.#trains.delete(id);
  }

  #changeLook(look: Look | null | undefined, piece: string | null | undefined): void {
    if (!piece) this.look = look ?? "wood";
    else if (look) this.#pieceLooks.set(piece, look);
    else this.#pieceLooks.delete(piece);
  }

  #announce(change: Change): void {
    for (const listener of this.#listeners) listener(change);
  }
}
