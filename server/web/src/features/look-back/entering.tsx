// Going into the past and coming back. The socket stays open meanwhile, so a member keeps their trains and their job.

import { Playback } from "../../model/look-back/playback";
import { drivesItself } from "../../model/railway/signalling";
import { trainName } from "../../model/words/names";
import type { TrainState } from "../../protocol";
import { t } from "../../text/messages";
import { formatList } from "../../text/units";
import { OnceButton } from "../../ui/buttons";
import { closePanels, openPanel, Panel } from "../../ui/panels";
import { showError, toast } from "../../ui/toasts";
import type { OpenLayout } from "../context";
import { listenForPlaybackKeys } from "./keys";

export async function lookBack(layout: OpenLayout): Promise<void> {
  const { session, api } = layout;
  const kept = await api.call("GET /layouts/{id}/look-back");
  if (!session.railway.me) return;
  if (kept.sessions.length === 0) return toast(t(kept.tooLarge ? "look-back-too-large" : "look-back-nothing"));
  const playback = new Playback(session, session.railway.me, kept);
  await playback.prepare();
  if (runningTrains(layout).length > 0) openPanel(<RunningTrains layout={layout} playback={playback} />);
  else enter(layout, playback);
}

/** Those that would run on with nobody watching. */
function runningTrains({ session: { railway } }: OpenLayout): TrainState[] {
  const own = [...railway.trains.values()].filter(({ driver }) => driver === railway.me?.id);
  return own.filter((train) => train.throttle !== 0 && !drivesItself(train));
}

/** The member may be driving from a phone throttle, and so want the train to go on. */
function RunningTrains({ layout, playback }: { layout: OpenLayout; playback: Playback }) {
  const [{ session }, trains] = [layout, runningTrains(layout)];
  const stop = async () => {
    const stopping = runningTrains(layout).map(({ id }) => session.order({ type: "throttle", train: id, speed: 0 }));
    if ((await Promise.all(stopping)).every(Boolean)) enter(layout, playback);
  };
  const names = formatList(trains.map((train) => trainName(session.railway, train)));
  return (
    <Panel title={t("look-back")}>
      <p>{t("look-back-driving", { trains: names })}</p>
      <div class="choices">
        <OnceButton class="primary" onPress={stop}>
          {t("look-back-stop-first")}
        </OnceButton>
        <OnceButton onPress={() => enter(layout, playback)}>{t("look-back-run-on")}</OnceButton>
      </div>
    </Panel>
  );
}

function enter({ session, past, controls, carControls, builder, pointer }: OpenLayout, playback: Playback): void {
  if (session.signal.aborted || past.value) return;
  closePanels();
  pointer.hold(undefined);
  carControls.pick(undefined);
  if (builder.mode !== "drive") builder.setMode("drive");
  // In the past the cab's choice of train is only what the camera follows.
  const [{ engine, reversed }, train] = [controls, controls.train?.id];
  playback.onError = showError;
  playback.open();
  past.value = playback;
  listenForPlaybackKeys(playback);
  session.signal.addEventListener("abort", () => playback.close(), { signal: playback.closed });
  playback.closed.addEventListener("abort", () => {
    past.value = undefined;
    carControls.pick(undefined);
    const trains = [...session.railway.trains.values()];
    controls.pick(trains.find(({ vehicles }) => vehicles.some(({ id }) => id === engine))?.id ?? train);
    if (controls.throttle === 0) controls.setReversed(reversed);
  });
}
