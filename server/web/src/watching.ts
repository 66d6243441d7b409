// Keeps the server's area on what the stage shows and the member drives, and says when that is too much.

import { AreaChooser } from "./network/area";
import type { Session } from "./network/session";
import { Whereabouts } from "./network/whereabouts";
import { el, setText } from "./panels/dom";
import type { Stage } from "./stage";
import type { Controls } from "./state/controls";
import type { Wheel } from "./state/wheel";

/** Within the 240 changes of area a minute that the server allows. */
const INTERVAL_MS = 300;
const TOO_WIDE = "There are too many trains to show them all. Zoom in.";
const TOO_FAR = "There are too many trains to show them all. Zoom in, nearer to what you drive.";

/** Gives the notice. */
export function watchWhatIsShown(session: Session, stage: Stage, controls: Controls, wheel: Wheel): HTMLElement {
  const { railway, api, layout, signal } = session;
  const notice = el("div", { className: "advice panel crowded", role: "status" });
  const chooser = new AreaChooser(session);
  const whereabouts = new Whereabouts(railway, (id) => api.train(layout, id));

  async function look() {
    const isFollowed = stage.view === "follow" || stage.view === "cab";
    const held = whereabouts.held(wheel.car ?? controls.train, isFollowed);
    // Until there is track, the views have not been aimed.
    const sight = railway.track && !document.hidden ? stage.sight() : undefined;
    await chooser.pursue({ isWhole: session.isSmall, sight, held });
    setText(notice, !chooser.isNarrowed ? "" : held.length > 0 && !isFollowed ? TOO_FAR : TOO_WIDE);
  }

  const timer = setInterval(look, INTERVAL_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  return notice;
}
