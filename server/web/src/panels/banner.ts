// Says when the railway on show is not running: the connection is down, or the layout is paused.

import type { Status } from "../network/connection";
import type { Session } from "../network/session";
import { may } from "../state/roles";
import { button, fill } from "./dom";

export function showBanner(banner: HTMLElement, session: Session, status: Status): void {
  const { paused, me } = session.railway;
  banner.classList.toggle("lost", status.is === "lost");
  if (status.is === "connecting") {
    fill(banner, "Connecting…");
  } else if (status.is === "lost") {
    fill(banner, "Connection lost. Reconnecting…");
  } else {
    const resume = () => session.order({ type: "resume" });
    fill(banner, paused && "Paused", paused && may(me, "dispatcher") && button("Resume", resume));
  }
}
