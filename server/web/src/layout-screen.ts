// The screen of one layout: joins the session, the stage, the panels and the sound.

import { wakeLock } from "./awake";
import type { Api } from "./network/api";
import type { Status } from "./network/connection";
import type { Go } from "./network/link";
import { Lookout } from "./network/lookout";
import { Session } from "./network/session";
import { showBanner } from "./panels/banner";
import { cab } from "./panels/cab";
import { company } from "./panels/company";
import { box, el } from "./panels/dom";
import { listenForKeys } from "./panels/keys";
import { toast } from "./panels/toasts";
import { topBar, viewChooser } from "./panels/top-bar";
import { acceptDrops } from "./panels/upload";
import type { LayoutSummary } from "./protocol";
import { playSounds } from "./sound/sound";
import { Stage } from "./stage";
import { Controls } from "./state/controls";
import { capitalized } from "./state/words";

export function layoutScreen(api: Api, summary: LayoutSummary, go: Go, signal: AbortSignal): HTMLElement {
  const banner = el("div", { className: "banner", role: "status" });
  let status: Status = { is: "connecting" };
  const onStatus = (now: Status) => {
    if (now.is !== status.is) showBanner(banner, session, now);
    status = now;
    if (now.is !== "ended") return;
    go({});
    toast(capitalized(now.why.detail), "refusal");
  };
  const session = new Session(api, summary, { onStatus, onRefusal: (words) => toast(words, "refusal") }, signal);
  session.railway.subscribe(({ type }) => {
    if (type === "welcome" || type === "pauseChanged") showBanner(banner, session, status);
  });
  showBanner(banner, session, status);

  const controls = new Controls(session.railway, (command) => session.order(command));
  const lookout = new Lookout(session, controls);
  const stage = new Stage(session, controls, lookout);
  listenForKeys({ controls, lookout, stage }, signal);
  acceptDrops(go, signal, session);
  playSounds(session.railway, controls, signal);
  stayAwakeWhileDriving(session);

  const { drawer, opener } = company(session);
  const middle = box("middle", viewChooser(stage), stage.map.element, banner, drawer);
  const bar = topBar(session, controls, go, opener);
  return el("main", { className: "layout" }, stage.canvas, bar, middle, cab(session, controls, lookout));
}

function stayAwakeWhileDriving({ railway, signal }: Session): void {
  const setAwake = wakeLock(signal);
  railway.subscribe(({ type }) => {
    if (type !== "welcome" && type !== "driverChanged" && type !== "trainRemoved") return;
    setAwake([...railway.trains.values()].some(({ driver }) => driver === railway.me?.id));
  });
}
