// The builder's tool for signals.

import { negate, vectorOf } from "../../geometry/vector";
import type { Builder } from "../../model/building/builder";
import { randomId } from "../../model/ids";
import type { Tool } from "../../model/pointer";
import type { Railway } from "../../model/railway/railway";
import { t } from "../../text/messages";
import { signalUnder } from "../dispatch/tools";

/** The signal that was last put up or tapped is in hand, to be turned or taken down. */
export function signalling(railway: Railway, builder: Builder): Tool {
  let id = "";
  let isAtoB = true;
  const chosen = () => railway.signalling.signals.get(id);
  const forLayout = {
    "option-signal-all": () => builder.edit({ type: "placeSignals" }),
    "option-remove-all": () => builder.edit({ type: "removeSignals" }),
  };
  const forOne = {
    "option-turn-round": async () => {
      const signal = chosen();
      if (!signal) return false;
      isAtoB = !signal.isAtoB;
      return builder.edit({ type: "placeSignal", signal: { id, edge: signal.edge, ess: signal.ess, isAtoB } });
    },
    "option-take-down": () => builder.edit({ type: "removeSignal", signal: id }),
  };
  return {
    name: "tool-signal",
    repeats: true,
    get prompt() {
      return t(chosen() ? "prompt-signal-chosen" : "prompt-signal");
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
