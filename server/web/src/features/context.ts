// What every feature has of the layout that is open.

import { type Signal, useSignal } from "@preact/signals";
import { createContext } from "preact";
import { useContext, useLayoutEffect } from "preact/hooks";
import type { Api } from "../api/client";
import type { Builder } from "../model/building/builder";
import type { Ghost } from "../model/building/ghost";
import { paced } from "../model/building/pace";
import type { CarControls } from "../model/driving/car-controls";
import type { Controls } from "../model/driving/controls";
import type { Lookout } from "../model/driving/lookout";
import type { Playback } from "../model/look-back/playback";
import type { Pointer } from "../model/pointer";
import type { Change, Railway } from "../model/railway/railway";
import type { Session } from "../model/session/session";
import { useRender } from "../ui/hooks";
import type { Stage } from "../views/stage";

export interface OpenLayout {
  session: Session;
  /** The one on show, which may be the past. The present is `session.railway`. */
  railway: Railway;
  /** Nothing unless the member is looking back. */
  past: Signal<Playback | undefined>;
  api: Api;
  controls: Controls;
  carControls: CarControls;
  lookout: Lookout;
  pointer: Pointer;
  builder: Builder;
  ghost: Ghost;
  stage: Stage;
}

/** A busy layout has events at every tick. */
const LEAST_INTERVAL_MS = 100;

/** There is none in the lobby. */
export const LayoutContext = createContext<OpenLayout | undefined>(undefined);

/** Also renders the component again after events. Frames are not among those. */
export function useLayout(): OpenLayout {
  const layout = useContext(LayoutContext);
  if (!layout) throw new Error("this component needs an open layout");
  const render = useRender();
  useLayoutEffect(() => {
    const update = paced(LEAST_INTERVAL_MS, async () => render());
    return layout.railway.subscribe(({ type }) => type !== "frame" && type !== "cursorMoved" && update());
  }, []);
  return layout;
}

/** Counts the welcomes and these changes, for what has to be fetched again after them. */
export function useChangeCount(...types: Change["type"][]): number {
  const [{ railway }, count] = [useLayout(), useSignal(0)];
  useLayoutEffect(
    () => railway.subscribe(({ type }) => (type === "welcome" || types.includes(type)) && count.value++),
    [],
  );
  return count.value;
}
