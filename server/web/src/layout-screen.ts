// The screen of one layout: joins the session, the stage, the panels and the sound.

import { wakeLock } from "./awake";
import { keepWorkInSight } from "./building/sight";
import { openWorkshop } from "./building/workshop";
import type { Api } from "./network/api";
import type { Status } from "./network/connection";
import type { Go } from "./network/link";
import { Lookout } from "./network/lookout";
import { Session } from "./network/session";
import { showBanner } from "./panels/banner";
import { advice, bench } from "./panels/bench";
import { cab } from "./panels/cab";
import { carDesk } from "./panels/car-desk";
import { company } from "./panels/company";
import { closeDialogs } from "./panels/dialog";
import { dispatch } from "./panels/dispatch";
import { box, el } from "./panels/dom";
import { clockFace } from "./panels/fast-clock";
import { jobs } from "./panels/jobs";
import { listenForKeys } from "./panels/keys";
import { Palette } from "./panels/palette";
import { prompt } from "./panels/prompt";
import { raceBoard } from "./panels/race";
import { toast } from "./panels/toasts";
import { topBar, viewChooser } from "./panels/top-bar";
import { toyBox } from "./panels/toy";
import { acceptDrops } from "./panels/upload";
import type { LayoutSummary, Role } from "./protocol";
import { playSounds } from "./sound/sound";
import { Stage } from "./stage";
import { Controls } from "./state/controls";
import { Pointer } from "./state/pointer";
import { changesTrains } from "./state/railway";
import { Wheel } from "./state/wheel";
import { capitalized, trainName } from "./state/words";
import { watchWhatIsShown } from "./watching";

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
    if (type === "me" || type === "pauseChanged") showBanner(banner, session, status);
  });
  showBanner(banner, session, status);

  const controls = new Controls(session.railway, (command) => session.order(command));
  const wheel = new Wheel(session.railway, (command) => session.order(command));
  const lookout = new Lookout(session, controls);
  const pointer = new Pointer();
  const workshop = openWorkshop(session, pointer);
  const { builder } = workshop;
  const palette = new Palette(builder);
  const stage = new Stage(workshop, controls, wheel, lookout);
  keepWorkInSight(workshop, stage);
  listenForKeys({ ...workshop, controls, wheel, lookout, stage, palette }, signal);
  acceptDrops(go, signal, session);
  playSounds(session.railway, controls, signal);
  stayAwakeWhileDriving(session);
  tellNews(session, pointer);

  const [people, work, office] = [company(session), jobs(session), dispatch(session, pointer)];
  const middle = box(
    "middle",
    viewChooser(stage),
    stage.map.element,
    work.card,
    ...raceBoard(session, wheel),
    clockFace(session),
    office.card,
    banner,
    box("advices", watchWhatIsShown(session, stage, controls, wheel), ...advice(workshop), prompt(pointer)),
    people.drawer,
  );
  const bar = topBar(workshop, controls, wheel, go, [work.opener, people.opener]);
  const toy = toyBox(workshop, controls, go);
  const desks = [
    cab(session, controls, wheel, lookout, pointer, office.opener),
    carDesk(session, wheel, pointer),
    bench(workshop, palette),
    toy.pad,
  ];
  const screen = el("main", { className: "layout" }, ...stage.canvases, bar, toy.corners, middle, ...desks);
  // The style sheets show each mode's own panels.
  screen.dataset.mode = builder.mode;
  builder.onMode((mode) => Object.assign(screen.dataset, { mode }));
  return screen;
}

/** Says what others have done to this member. What was open may offer what a new role does not allow, so it closes. */
function tellNews({ railway }: Session, pointer: Pointer): void {
  let role: Role | undefined;
  let driven: string[] = [];
  railway.subscribe((change) => {
    const { me, trains } = railway;
    if (change.type === "allStopped") toast(`${change.by} stopped every train`);
    if (change.type === "signalPassed" && driven.includes(change.train)) {
      toast(`You passed a red signal${change.braked ? ", and your train was braked" : ""}`, "refusal");
    }
    if (change.type === "driverChanged" && change.driver && change.driver !== me?.id) {
      const train = driven.includes(change.train) && trains.get(change.train);
      if (train) toast(`${change.driverName} now drives ${trainName(train)}`);
    }
    if (change.type === "driverChanged" || changesTrains(change)) {
      driven = [...trains.values()].filter(({ driver }) => driver === me?.id).map(({ id }) => id);
    }
    if (change.type !== "me") return;
    if (role && role !== me?.role) {
      closeDialogs();
      pointer.hold(undefined);
      toast(`Your role is now ${me?.role}`);
    }
    role = me?.role;
  });
}

function stayAwakeWhileDriving({ railway, signal }: Session): void {
  const setAwake = wakeLock(signal);
  railway.subscribe((change) => {
    if (!["driverChanged", "carChanged", "carRemoved"].includes(change.type) && !changesTrains(change)) return;
    setAwake(
      [...railway.trains.values(), ...railway.traffic.cars.values()].some(({ driver }) => driver === railway.me?.id),
    );
  });
}
