// Joins the parts of one layout's screen: the session, the controls, the stage, the keys and the sound.

import { effect, signal } from "@preact/signals";
import type { SignIn } from "../api/keyring";
import { go } from "../api/link";
import { keepWorkInSight } from "../features/build/sight";
import { startBuilding } from "../features/build/start";
import type { OpenLayout } from "../features/context";
import { wakeLock } from "../features/drive/awake";
import { CarControls } from "../model/driving/car-controls";
import { Controls } from "../model/driving/controls";
import { Lookout } from "../model/driving/lookout";
import { watchForNotices } from "../model/driving/notices";
import type { Playback } from "../model/look-back/playback";
import { watchOperations } from "../model/operations/watch-session";
import { Pointer } from "../model/pointer";
import { changesTrains } from "../model/railway/railway";
import { Session } from "../model/session/session";
import { explainRefusal } from "../model/words/refusals";
import type { Command, LayoutSummary, Role } from "../protocol";
import { refusalText } from "../text/refusals";
import { closePanels } from "../ui/panels";
import { toast } from "../ui/toasts";
import { playSounds } from "../views/sound/sound";
import { Stage } from "../views/stage";
import { watchWhatIsShown } from "../views/watching";
import { listenForKeys } from "./keys";

export function openLayout(signIn: SignIn | undefined, summary: LayoutSummary, leaving: AbortSignal): OpenLayout {
  const session = new Session(signIn, summary, leaving);
  const [{ api }, { railway }] = [session, session.onShow];
  const order = (command: Command) => session.order(command);
  const [controls, carControls] = [new Controls(railway, order), new CarControls(railway, order)];
  const [lookout, pointer] = [new Lookout(session, controls), new Pointer()];
  const { builder, ghost } = startBuilding(session, pointer);
  const workings = { railway, controls, carControls, lookout, pointer, builder, ghost };
  const stage = new Stage({ ...workings, throwSwitch: (objId) => session.throwSwitch(objId) }, leaving);
  const layout = { ...workings, session, api, stage, past: signal<Playback>() };

  session.onRefusal = (command, problem) => {
    const { text, position } = explainRefusal(railway, command, problem);
    toast(text, "refusal");
    if (position) pointer.mark({ position });
  };
  watchForNotices(session, toast);
  watchOperations(session, toast);
  leaveWhenEnded(session);
  closeOnNewRole(layout);
  keepWorkInSight(layout);
  watchWhatIsShown(session, stage, controls, carControls);
  listenForKeys(layout);
  playSounds(session.railway, controls, leaving);
  stayAwakeWhileDriving(session);
  const stopTitling = effect(() => {
    document.title = `${session.title} · Highball`;
  });
  leaving.addEventListener("abort", stopTitling);
  return layout;
}

/** After a token has been replaced, this browser may hold the new one, so it tries the layout again. */
function leaveWhenEnded(session: Session): void {
  session.status.subscribe((status) => {
    if (status.is !== "ended" || session.signal.aborted) return;
    const isSignedOut = status.why.code === "unauthorized" && session.signIn !== undefined;
    go(isSignedOut ? { layout: session.layout } : {});
    if (!isSignedOut) toast(refusalText(status.why), "refusal");
  });
}

/** What was open may offer what the new role does not allow. */
function closeOnNewRole({ session: { railway }, pointer }: OpenLayout): void {
  let role: Role | undefined;
  railway.subscribe(({ type }) => {
    if (type !== "me") return;
    if (role && role !== railway.me?.role) {
      closePanels();
      pointer.hold(undefined);
    }
    role = railway.me?.role;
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
