// The fast clock: its face, which everybody sees, and the dispatcher's dialog that sets it.

import type { Session } from "../network/session";
import type { Clock } from "../protocol";
import { timeOfDay } from "../state/fast-clock";
import { form, openDialog } from "./dialog";
import { box, button, el, field, hint, setText } from "./dom";

const SHOWN_EVERY_MS = 200;
const USUAL = { time: "08:00", rate: 6 };

export function clockFace({ railway, signal }: Session): HTMLElement {
  const { clock } = railway.signalling;
  const [time, pace] = [el("b"), el("small")];
  const face = el("div", { className: "fast-clock panel", role: "timer", ariaLabel: "Fast clock" }, time, pace);
  const show = () => {
    const { seconds, rate } = clock;
    face.hidden = seconds === undefined;
    setText(time, timeOfDay(seconds ?? 0));
    setText(pace, rate && !railway.paused ? `×${rate}` : "stopped");
  };
  const timer = setInterval(show, SHOWN_EVERY_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  show();
  return face;
}

export function openClock(session: Session): void {
  const { seconds, rate: present = USUAL.rate } = session.railway.signalling.clock;
  const shown = seconds === undefined ? undefined : timeOfDay(seconds);
  const time = el("input", { type: "time", required: true, value: shown ?? USUAL.time });
  const rate = el("input", { type: "number", min: "0", max: "1440", step: "any", required: true, value: `${present}` });
  const set = async (clock: Clock | null) => (await session.order({ type: "setClock", clock })) && dialog.close();
  // The clock has run on since the dialog opened, and a new rate alone must not put it back.
  const save = () => set({ time: time.value === shown ? undefined : time.value, rate: rate.valueAsNumber });
  const about = hint("At a rate of 6, an hour takes ten minutes; 0 stops the clock. Daylight follows it.");
  const dialog = openDialog(
    "Fast clock",
    form("Set", save, box("inline", field("Time", time), field("Rate", rate)), about),
    shown && button("Take the clock away", () => set(null), "quiet warning"),
  );
}
