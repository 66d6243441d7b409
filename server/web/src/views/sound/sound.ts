// Decides what is heard: the picked train's running, anybody's horn, switches, couplings, orders and finished jobs.

import { effect } from "@preact/signals";
import type { Controls } from "../../model/driving/controls";
import { watchOrders } from "../../model/driving/order-notices";
import type { Railway } from "../../model/railway/railway";
import { bodyOf } from "../../model/railway/vehicles";
import type { TrainState } from "../../protocol";
import { audible } from "../../settings/preferences";
import { type Engine, Voices } from "./voices";

const STEP_SECONDS = 0.1;
/** With no frame for this long, the layout is paused or the connection is down. */
const STILL_MS = 1200;
/** A flood of horns or switches is heard as one. */
const QUIET_MS = 150;

export function playSounds(railway: Railway, controls: Controls, signal: AbortSignal): void {
  let audio: AudioContext | undefined;
  let voices: Voices | undefined;
  let [framedAt, soundedAt] = [0, 0];

  // Browsers let sound begin only on a press.
  function matchPreference() {
    if (audible.value && !document.hidden) {
      audio ??= new AudioContext();
      voices ??= new Voices(audio);
      void audio.resume();
    } else {
      void audio?.suspend();
    }
  }
  addEventListener("pointerup", matchPreference, { signal });
  addEventListener("keydown", matchPreference, { signal });
  signal.addEventListener(
    "abort",
    effect(() => void (audible.value || audio?.suspend())),
  );
  document.addEventListener("visibilitychange", () => audio && matchPreference(), { signal });

  watchOrders(railway, controls, () => audio?.state === "running" && voices?.call());
  railway.subscribe((change) => {
    const now = performance.now();
    if (change.type === "frame") framedAt = now;
    if (change.type === "jobsChanged" && change.switchList?.finished && audio?.state === "running") voices?.fanfare();
    if (!["horn", "switchChanged", "coupled", "uncoupled"].includes(change.type)) return;
    // It is too far off to be seen.
    if (change.type === "horn" && !railway.trains.has(change.train)) return;
    if (audio?.state !== "running" || now - soundedAt < QUIET_MS) return;
    soundedAt = now;
    if (change.type === "switchChanged") voices?.clunk();
    else if (change.type !== "horn") voices?.clank();
    else voices?.horn(engineOf(railway.trains.get(change.train)), change.train === controls.train?.id ? 1 : 0.5);
  });

  const timer = setInterval(() => {
    if (audio?.state !== "running") return;
    const speed = performance.now() - framedAt < STILL_MS ? Math.abs(controls.train?.speed ?? 0) : 0;
    voices?.run(engineOf(controls.train), speed, STEP_SECONDS);
  }, STEP_SECONDS * 1000);
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    void audio?.close();
  });
}

function engineOf(train: TrainState | undefined): Engine {
  const engine = train?.vehicles.find(({ powered }) => powered);
  if (!engine) return "none";
  return bodyOf(engine) === "steam" ? "steam" : "diesel";
}
