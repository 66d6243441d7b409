// Keeps the server's area on what the stage shows and the member drives, and says when that is too much.

import { AreaChooser } from "../api/area";
import type { CarControls } from "../model/driving/car-controls";
import type { Controls } from "../model/driving/controls";
import type { Session } from "../model/session/session";
import { Whereabouts } from "../model/session/whereabouts";
import type { Stage } from "./stage";

/** Within the 240 changes of area a minute that the server allows. */
const INTERVAL_MS = 300;

export function watchWhatIsShown(session: Session, stage: Stage, controls: Controls, carControls: CarControls): void {
  const { railway, api, signal } = session;
  const chooser = new AreaChooser(session);
  const whereabouts = new Whereabouts(railway, (objId) => api.call("GET /layouts/{id}/trains/{objId}", { objId }));

  async function look() {
    // The past has every train, and the area stays where the member will come back to.
    if (session.onShow.isPast.peek()) return;
    const isFollowed = stage.view.value === "follow" || stage.view.value === "cab";
    const held = whereabouts.held(carControls.car ?? controls.train, isFollowed);
    // Until there is track, the views have not been aimed.
    const sight = railway.track && !document.hidden ? stage.sight() : undefined;
    await chooser.pursue({ isWhole: session.isSmall, sight, held });
    const crowding = held.length > 0 && !isFollowed ? "crowded-far" : "crowded";
    stage.crowding.value = chooser.isNarrowed ? crowding : undefined;
  }

  const timer = setInterval(look, INTERVAL_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}
