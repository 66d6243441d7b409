// The builder's tools for signals and speed limits.

import { signalUnder } from "../dispatch/tools";
import { negate } from "../motion/vector";
import { vectorOf } from "../overlay/surface";
import type { Tool } from "../state/pointer";
import type { Railway } from "../state/railway";
import { edgesOf } from "../state/track-index";
import { randomId } from "../state/words";
import type { Builder } from "./builder";

/** The signal that was last put up or tapped is in hand, to be turned or taken down. */
export function signalling(railway: Railway, builder: Builder): Tool {
  let id = "";
  let isAtoB = true;
  const chosen = () => railway.signalling.signals.get(id);
  const forLayout = {
    "Signal the whole layout": () => builder.edit({ type: "placeSignals" }),
    "Remove all": () => builder.edit({ type: "removeSignals" }),
  };
  const forOne = {
    "Turn round": async () => {
      const signal = chosen();
      if (!signal) return false;
      isAtoB = !signal.isAtoB;
      return builder.edit({ type: "placeSignal", signal: { id, edge: signal.edge, ess: signal.ess, isAtoB } });
    },
    "Take it down": () => builder.edit({ type: "removeSignal", signal: id }),
  };
  return {
    name: "Signal",
    repeats: true,
    get prompt() {
      return chosen() ? "This signal, or point again" : "Point at track or a signal";
    },
    get options() {
      return chosen() ? forOne : forLayout;
    },
    pins() {
      const signal = chosen();
      return signal ? [{ position: vectorOf(signal.position), arrow: vectorOf(signal.forward) }] : [];
    },
    find(aim) {
      const signal = signalUnder(railway, aim);
      if (signal) {
        const choose = async () => {
          id = signal.id;
          return true;
        };
        return { position: signal.foot, use: choose };
      }
      const place = aim.track();
      if (!place) return undefined;
      const { edge, ess, position, along } = place;
      const use = () => {
        id = randomId("signal");
        return builder.edit({ type: "placeSignal", signal: { id, edge, ess, isAtoB } });
      };
      return { position, arrow: isAtoB ? along : negate(along), use };
    },
  };
}

export function limiting(railway: Railway, ask: (piece: string) => void): Tool {
  return {
    name: "Limit",
    prompt: "Point at the piece for a speed limit",
    repeats: true,
    find(aim) {
      const place = aim.track();
      const piece = place && railway.track && edgesOf(railway.track).get(place.edge)?.piece;
      if (!piece) return undefined;
      const use = async () => {
        ask(piece);
        return true;
      };
      return { position: place.position, use };
    },
  };
}
