// The signals, routes, orders, speed limits and fast clock, as the server last described them.

import type { Shows } from "../../geometry/drawing";
import { edgesOf } from "../../geometry/track-index";
import { addScaled, cross, normalize, type Vector } from "../../geometry/vector";
import type {
  Event,
  Order,
  QueuedRoute,
  Route,
  SignalRule,
  SignalState,
  State,
  Track,
  TrainState,
} from "../../protocol";
import { FastClock } from "./fast-clock";

/** In metres from the centre line, which is midway between parallel tracks. */
const MAST_ASIDE = 2.2;
/** In metres, of the middle lamp. */
export const LAMP_HEIGHT = 4.6;

export interface Signal extends SignalState {
  /** Where its mast stands. */
  foot: Vector;
}

export class Signalling {
  rule: SignalRule = "tell";
  /** In the order in which they are tried. */
  queuedRoutes: readonly QueuedRoute[] = [];
  readonly clock = new FastClock();

  #signals = new Map<string, Signal>();
  #routes = new Map<string, Route>();
  #orders = new Map<number, Order>();
  #speedLimits = new Map<string, number>();

  get signals(): ReadonlyMap<string, Signal> {
    return this.#signals;
  }

  get routes(): ReadonlyMap<string, Route> {
    return this.#routes;
  }

  /** By number. */
  get orders(): ReadonlyMap<number, Order> {
    return this.#orders;
  }

  /** A train has one at most. */
  orderFor(train: string | undefined): Order | undefined {
    for (const order of this.#orders.values()) if (order.train === train) return order;
    return undefined;
  }

  /** In m/s, by piece. */
  get speedLimits(): ReadonlyMap<string, number> {
    return this.#speedLimits;
  }

  welcome(state: State, tickRate: number): void {
    this.#signals = new Map(state.signals?.map((signal) => [signal.id, erected(signal)]));
    this.#routes = new Map(state.routes?.map((route) => [route.id, route]));
    this.queuedRoutes = state.queuedRoutes ?? [];
    this.#orders = new Map(state.orders?.map((order) => [order.number, order]));
    this.#speedLimits = new Map(Object.entries(state.speedLimits ?? {}));
    this.rule = state.signalRule;
    this.clock.start(state.clock ?? undefined, state.tick, tickRate, state.paused);
  }

  applyEvent(event: Event): void {
    switch (event.type) {
      case "signalsChanged":
        for (const id of event.removed) this.#signals.delete(id);
        for (const signal of event.placed) this.#signals.set(signal.id, erected(signal));
        break;
      case "aspectChanged":
        Object.assign(this.#signals.get(event.signal) ?? {}, { aspect: event.aspect });
        break;
      case "routeChanged":
        this.#routes.set(event.route.id, event.route);
        break;
      case "routeEnded":
        this.#routes.delete(event.route);
        break;
      case "routeQueueChanged":
        this.queuedRoutes = event.queuedRoutes;
        break;
      case "orderChanged":
        this.#orders.set(event.order.number, event.order);
        break;
      case "orderEnded":
        this.#orders.delete(event.number);
        break;
      case "speedLimitChanged":
        if (event.speed) this.#speedLimits.set(event.piece, event.speed);
        else this.#speedLimits.delete(event.piece);
        break;
      case "trackChanged":
        for (const piece of event.change.removed) this.#speedLimits.delete(piece);
        break;
      case "signalRuleChanged":
        this.rule = event.rule;
        break;
      case "clockChanged":
        this.clock.set(event.clock ?? undefined);
        break;
      case "pauseChanged":
        this.clock.setPaused(event.paused);
        break;
    }
  }
}

/** A mast stands on its drivers' right. */
function erected(signal: SignalState): Signal {
  const right = normalize(cross(signal.forward as Vector, [0, 1, 0]), [0, 0, 1]);
  return { ...signal, foot: addScaled(signal.position as Vector, right, MAST_ASIDE) };
}

/** Those whose track this screen shows. */
export function shownSignals(railway: { signalling: Signalling; track: Track | undefined; shows: Shows }): Signal[] {
  const { signalling, track, shows } = railway;
  const edges = track && edgesOf(track);
  return [...signalling.signals.values()].filter(({ edge }) => {
    const beside = edges?.get(edge);
    return beside && shows(beside);
  });
}

export function drivesItself({ autopilot }: TrainState): boolean {
  return Boolean(autopilot) && autopilot?.status !== "suspended" && autopilot?.status !== "finished";
}

/** Whether it cannot get on until somebody helps. */
export function isStuck({ autopilot }: TrainState): boolean {
  return autopilot?.status === "deadlocked" || Boolean(autopilot?.remedy);
}
