// One object that stands for whichever railway is on show, the present or a past one. So a view needs no code for the past.

import { signal } from "@preact/signals";
import type { Mover } from "../../protocol";
import type { Change, Railway } from "../railway/railway";

/** Who is here, what they say and which layers this screen hides are always those of the present. */
const OF_THE_PRESENT: (keyof Railway)[] = ["present", "chat", "shows", "showLayers"];
const ABOUT_THE_PRESENT: Change["type"][] = ["memberArrived", "memberLeft", "memberChanged", "chat", "layers"];

export class RailwayOnShow {
  /** When it comes to stand for another, its listeners hear a `welcome`. */
  readonly railway: Railway;
  readonly isPast = signal(false);

  readonly #present: Railway;
  readonly #listeners = new Set<(change: Change) => void>();
  /** By handle, the last that the present's frames said of each. A train that has since stood still is in no later one. */
  readonly #movers = new Map<number, Mover>();
  #tick = 0;
  #shown: Railway;
  /** Keeps `trainsVersion` from having a value twice. */
  #versionsBefore = 0;
  #leavePast: (() => void) | undefined;

  constructor(present: Railway) {
    this.#present = present;
    this.#shown = present;
    this.railway = new Proxy(present, { get: (_, key) => this.#get(key as keyof Railway) });
    present.subscribe((change) => {
      this.#notePlaces(change);
      if (this.#shown === present || ABOUT_THE_PRESENT.includes(change.type)) this.#announce(change);
    });
  }

  /** With none, it is the present again. */
  show(past: Railway | undefined): void {
    const [old, shown] = [this.#shown, past ?? this.#present];
    if (shown === old) return;
    this.#versionsBefore += old.trainsVersion + 1 - shown.trainsVersion;
    this.#shown = shown;
    this.#leavePast?.();
    this.#leavePast = past?.subscribe((change) => this.#announce(change));
    this.isPast.value = past !== undefined;
    this.#announce({ type: "welcome" });
    this.#announce({ type: "me" });
    if (shown.track !== old.track || shown.traffic.roads !== old.traffic.roads) this.#announce({ type: "track" });
    if (!past) this.#announce({ type: "frame", tick: this.#tick, keyframe: true, movers: [...this.#movers.values()] });
  }

  #notePlaces(change: Change): void {
    if (change.type === "welcome" || (change.type === "frame" && change.keyframe)) this.#movers.clear();
    if (change.type !== "frame") return;
    this.#tick = change.tick;
    for (const mover of change.movers) this.#movers.set(mover.handle, mover);
  }

  #get(key: keyof Railway): unknown {
    if (key === "subscribe") return this.#subscribe;
    if (key === "trainsVersion") return this.#versionsBefore + this.#shown.trainsVersion;
    const railway = OF_THE_PRESENT.includes(key) ? this.#present : this.#shown;
    const value = railway[key];
    return typeof value === "function" && !Object.hasOwn(railway, key) ? value.bind(railway) : value;
  }

  readonly #subscribe: Railway["subscribe"] = (listener) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  #announce(change: Change): void {
    for (const listener of this.#listeners) listener(change);
  }
}
