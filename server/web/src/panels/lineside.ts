// The cab's line for the next signal, the speed limit, and the schedule of a train that has one.

import { progressInWords } from "../dispatch/words";
import type { Lookout } from "../network/lookout";
import type { Session } from "../network/session";
import type { TrainState } from "../protocol";
import type { Controls } from "../state/controls";
import { may } from "../state/roles";
import { drivesItself } from "../state/signalling";
import { capitalized, kilometresAnHour } from "../state/words";
import { box, button, el, setAttribute, setText } from "./dom";

export function lineside(session: Session, controls: Controls, lookout: Lookout): HTMLElement {
  const { railway } = session;
  const signal = el("span", { className: "signal" });
  const limit = el("span", { className: "limit", role: "img" });
  const progress = el("small", { className: "progress" });
  const resume = button("Resume schedule", () => controls.act("resumeAutopilot"), "driving");
  const line = box("lineside", signal, limit, progress, resume);

  function showTrain(train: TrainState) {
    const { signal: next, speedLimit } = lookout;
    const aspect = next && railway.signalling.signals.get(next.signal)?.aspect;
    signal.hidden = railway.signalling.signals.size === 0 || !may(railway.me, "driver");
    setAttribute(signal, "data-aspect", aspect ?? "");
    setText(signal, aspect ? `${capitalized(aspect)} in ${Math.round(next.distance)} m` : "No signal ahead");

    const most = kilometresAnHour(speedLimit ?? 0);
    limit.hidden = speedLimit === undefined;
    limit.classList.toggle("broken", kilometresAnHour(train.speed) > most);
    setText(limit, String(most));
    setAttribute(limit, "aria-label", `Speed limit ${most} km/h`);

    const { autopilot } = train;
    setText(progress, autopilot ? progressInWords(railway, autopilot) : "");
    progress.classList.toggle("warning", autopilot?.status === "deadlocked");
    resume.hidden = !autopilot || drivesItself(train) || autopilot.status === "finished";
  }

  function show() {
    const { train } = controls;
    const { signals, speedLimits } = railway.signalling;
    // It stays for as long as it may have something to say, so that the throttle does not move under a thumb.
    const isSignalled = signals.size + speedLimits.size > 0 && may(railway.me, "driver");
    line.hidden = !train || !(isSignalled || train.autopilot);
    if (train) showTrain(train);
  }
  controls.subscribe(show);
  lookout.subscribe(show);
  show();
  return line;
}
