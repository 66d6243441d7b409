// The layout as the server last described it. Nothing here predicts: only the server's messages change it.

import type { Shows } from "../../geometry/drawing";
import { edited } from "../../geometry/track-index";
import type { Vector } from "../../geometry/vector";
import type {
  Backdrop,
  CarState,
  ChatLine,
  Event,
  Frame,
  Look,
  Member,
  RoadGraph,
  Spot,
  SwitchList,
  Track,
  TrackChange,
  TrainState,
  Welcome,
} from "../../protocol";
import { switchOf } from "../../protocol/obj-id";
import { Operations } from "./operations";
import { Signalling } from "./signalling";
import { Stopwatch } from "./stopwatch";
import { Traffic } from "./traffic";

const AREA_EVENTS = ["trainEntered", "trainLeft", "carEntered", "carLeft"] as const;

/** A train or car has entered or left the part of the layout that this page watches. */
export type AreaEvent = Extract<Event, { type: (typeof AREA_EVENTS)[number] }>;

export function isAreaEvent(update: { type: string }): update is AreaEvent {
  return AREA_EVENTS.some((type) => type === update.type);
}

/**
 * What has just happened to the railway. `me` follows whatever may have changed this page's own name or role, and
 * `cameAndWent` stands for any number of area events.
 */
export type Change =
  | Exclude<Event, AreaEvent>
  | { type: "welcome" | "me" | "track" | "roads" | "layers" | "cameAndWent" }
  | ({ type: "frame" } & Frame);

/** Whether the same vehicles now stand in other trains. */
export function regroups({ type }: Change): boolean {
  return type === "coupled" || type === "uncoupled" || type === "trainChanged";
}

/** Whether the list of trains, or what one of them is made of, may be different. */
export function changesTrains(change: Change): boolean {
  return regroups(change) || ["welcome", "trainPlaced", "trainRemoved", "cameAndWent"].includes(change.type);
}

/** Whether `track` is now another object: it has been fetched, or edited. */
export function changesTrack({ type }: Change): boolean {
  return type === "track" || type === "trackChanged";
}

/** As many as a welcome brings. */
export const CHAT_LINES = 50;

export class Railway {
  /** With geometry. It is fetched after each welcome, so it may lag behind the rest. */
  track: Track | undefined;
  /** It comes with the track, and stays the same object for as long as it says the same. */
  backdrop: Backdrop = {};
  look: Look = "wood";
  tickRate = 30;
  paused = false;
  /** Of a past railway, the tick that is to be drawn. The present is drawn as its frames arrive. */
  playhead: number | undefined;
  /** Who this page is, once it has been welcomed. */
  me: Member | undefined;
  chat: readonly ChatLine[] = [];
  switchList: SwitchList | undefined;
  /** Of the switch list. */
  readonly stopwatch = new Stopwatch();
  readonly traffic = new Traffic();
  readonly signalling = new Signalling();
  readonly operations = new Operations();
  /** It is another number whenever a train has come, gone or been made up anew. */
  trainsVersion = 0;

  #trains = new Map<string, TrainState>();
  #byHandle = new Map<number, TrainState>();
  /** By handle, from the frames since the last keyframe. */
  readonly #places = new Map<number, Vector | undefined>();
  #switches = new Map<string, number>();
  #pieceLooks = new Map<string, Look>();
  #pieceNames = new Map<string, string>();
  #locked = new Set<string>();
  #spots = new Map<string, Spot>();
  #present = new Map<string, Member>();
  #cursors = new Map<string, [number, number, number]>();
  #hiddenLayers = new Set<string>();
  /** Whether each layer is to be shown, where the member has said. */
  readonly #layerChoices = new Map<string, boolean>();
  /** The edits since the welcome, for as long as its track is on the way. */
  #missed: TrackChange[] | undefined;
  readonly #listeners = new Set<(change: Change) => void>();

  /** By id; of a large layout, only those in the area. Frames keep `speed` up to date, but not the vehicles' transformations. */
  get trains(): ReadonlyMap<string, TrainState> {
    return this.#trains;
  }

  get switches(): ReadonlyMap<string, number> {
    return this.#switches;
  }

  get pieceLooks(): ReadonlyMap<string, Look> {
    return this.#pieceLooks;
  }

  get pieceNames(): ReadonlyMap<string, string> {
    return this.#pieceNames;
  }

  /** The objIds of the locked switches. */
  get locked(): ReadonlySet<string> {
    return this.#locked;
  }

  get spots(): ReadonlyMap<string, Spot> {
    return this.#spots;
  }

  /** Of a train or a car, as of its last frame. */
  positionOf(id: string): Vector | undefined {
    const mover = this.#trains.get(id) ?? this.traffic.cars.get(id);
    return mover && this.placeOf(mover);
  }

  /** The same for one that may be outside the area. */
  placeOf(mover: TrainState | CarState): Vector | undefined {
    const described = "vehicles" in mover ? mover.vehicles[0]?.transformation : mover.axles[0];
    return this.#places.get(mover.handle) ?? described?.[0];
  }

  get present(): ReadonlyMap<string, Member> {
    return this.#present;
  }

  /** Where builders are working, by member id. */
  get cursors(): ReadonlyMap<string, [number, number, number]> {
    return this.#cursors;
  }

  /** Whether this screen shows an edge, an outline or a label. */
  readonly shows: Shows = ({ layer }) => !layer || !this.#hiddenLayers.has(layer);

  /** Only for this screen, so the server is not asked. */
  showLayers(names: string[], shown: boolean): void {
    for (const name of names) this.#layerChoices.set(name, shown);
    this.#matchLayers();
    this.#announce({ type: "layers" });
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
    this.#pieceNames = new Map(Object.entries(state.pieceNames ?? {}));
    this.#locked = new Set(state.locked);
    this.#spots = new Map(state.spots?.map((spot) => [spot.id, spot]));
    this.#cursors = new Map();
    this.#missed = [];
    this.#places.clear();
    this.traffic.welcome(state, tickRate);
    this.signalling.welcome(state, tickRate);
    this.operations.welcome(state);
    this.trainsVersion++;
    this.#setJobs(state.switchList ?? undefined);
    this.#announce({ type: "welcome" });
    this.#announce({ type: "me" });
  }

  /** Takes the track and the roads as they were at any time since the welcome. */
  setTrack(track: Track, backdrop: Backdrop = {}, roads: RoadGraph[] = []): void {
    if (JSON.stringify(roads) !== JSON.stringify(this.traffic.roads)) this.traffic.roads = roads;
    if (JSON.stringify(backdrop) !== JSON.stringify(this.backdrop)) this.backdrop = backdrop;
    this.#matchLayers();
    this.track = (this.#missed ?? []).reduce(edited, track);
    this.#missed = undefined;
    this.#announce({ type: "track" });
  }

  /** Takes them as they are after some have been laid or lifted. */
  setRoads(roads: RoadGraph[]): void {
    this.traffic.roads = roads.sort((one, other) => (one.objId < other.objId ? -1 : 1));
    this.#announce({ type: "roads" });
  }

  applyFrame(frame: Frame): void {
    this.traffic.applyFrame(frame);
    this.signalling.clock.observe(frame.tick);
    if (frame.keyframe) this.#places.clear();
    for (const { handle, speed, axles } of frame.movers) {
      this.#places.set(handle, axles[0]?.[0]);
      const train = this.#byHandle.get(handle);
      if (train) train.speed = speed;
    }
    this.#announce({ ...frame, type: "frame" });
  }

  applyAreaEvents(events: AreaEvent[]): void {
    for (const event of events) {
      if (event.type === "trainEntered") this.#putTrain(event.train);
      else if (event.type === "trainLeft") this.#removeTrain(event.train);
      else this.traffic.applyEvent(event);
    }
    this.#announce({ type: "cameAndWent" });
  }

  applyEvent(event: Exclude<Event, AreaEvent>): void {
    this.traffic.applyEvent(event);
    this.signalling.applyEvent(event);
    this.operations.applyEvent(event);
    switch (event.type) {
      case "switchChanged":
        this.#switches.set(event.switch, event.actualState);
        break;
      case "lockChanged":
        if (event.locked) this.#locked.add(event.switch);
        else this.#locked.delete(event.switch);
        break;
      case "trainPlaced":
      case "trainChanged":
        this.#putTrain(event.train);
        break;
      case "coupled":
        this.#removeTrain(event.absorbed);
        this.#putTrain(event.train);
        break;
      case "uncoupled":
        this.#putTrain(event.train);
        this.#putTrain(event.newTrain);
        break;
      case "trainRemoved":
        this.#removeTrain(event.train);
        break;
      case "throttleChanged":
        this.#changeTrain(event.train, { throttle: event.throttle });
        break;
      case "lightsChanged":
        for (const vehicle of this.#trains.get(event.train)?.vehicles ?? [])
          vehicle.lights = event.on && vehicle.powered;
        break;
      case "driverChanged":
        this.#changeTrain(event.train, { driver: event.driver, driverName: event.driverName });
        break;
      case "autopilotChanged":
        this.#changeTrain(event.train, { autopilot: event.autopilot });
        break;
      case "trainBlocked":
        this.#changeTrain(event.train, { blocked: event.blocked });
        break;
      case "trainUnblocked":
        this.#changeTrain(event.train, { blocked: null });
        break;
      case "pauseChanged":
        this.paused = event.paused;
        this.#setJobs(this.switchList, this.stopwatch.seconds);
        break;
      case "trackChanged":
        this.#changeTrack(event.change);
        break;
      case "cursorMoved":
        if (event.position) this.#cursors.set(event.member, event.position as [number, number, number]);
        else this.#cursors.delete(event.member);
        break;
      case "lookChanged":
        this.#changeLook(event.look, event.piece);
        break;
      case "pieceNamed":
        if (event.name) this.#pieceNames.set(event.piece, event.name);
        else this.#pieceNames.delete(event.piece);
        break;
      case "spotChanged":
        this.#spots.set(event.spot.id, event.spot);
        break;
      case "spotRemoved":
        this.#spots.delete(event.spot);
        break;
      case "jobsChanged":
        this.#setJobs(event.switchList ?? undefined);
        break;
      case "memberChanged":
        this.#changeMember(event.member);
        break;
      case "memberArrived":
        this.#present.set(event.member.id, event.member);
        break;
      case "memberLeft":
        this.#present.delete(event.member);
        this.#cursors.delete(event.member);
        break;
      case "chat":
        this.chat = [...this.chat, event].slice(-CHAT_LINES);
        break;
    }
    this.#announce(event);
    if (event.type === "memberChanged" && event.member === this.me) this.#announce({ type: "me" });
  }

  #changeTrack(change: TrackChange): void {
    this.#missed?.push(change);
    this.track &&= edited(this.track, change);
    for (const piece of change.removed) {
      this.#pieceNames.delete(piece);
      this.#pieceLooks.delete(piece);
      this.#switches.delete(switchOf(piece));
      this.#locked.delete(switchOf(piece));
    }
  }

  #matchLayers(): void {
    const hidden = this.backdrop.layers?.filter(({ name, hidden }) => !(this.#layerChoices.get(name) ?? !hidden));
    this.#hiddenLayers = new Set(hidden?.map(({ name }) => name));
  }

  #setJobs(list: SwitchList | undefined, seconds = list?.seconds ?? 0): void {
    this.switchList = list;
    this.stopwatch.set(seconds, Boolean(list?.moves) && !list?.finished && !this.paused);
  }

  #changeMember(member: Member): void {
    if (member.id === this.me?.id) this.me = member;
    if (this.#present.has(member.id)) this.#present.set(member.id, member);
  }

  /** One that replaces another keeps its place in the list. */
  #putTrain(train: TrainState): void {
    const old = this.#trains.get(train.id);
    if (old) this.#byHandle.delete(old.handle);
    this.#trains.set(train.id, train);
    this.#byHandle.set(train.handle, train);
    this.trainsVersion++;
  }

  #changeTrain(id: string, fields: Partial<TrainState>): void {
    const train = this.#trains.get(id);
    if (train) Object.assign(train, fields);
  }

  #removeTrain(id: string): void {
    const train = this.#trains.get(id);
    if (train) this.#byHandle.delete(train.handle);
    this.#trains.delete(id);
    this.trainsVersion++;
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
