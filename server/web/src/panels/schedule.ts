// A dispatcher's form for one train's schedule. Nothing is sent until it is started.

import { stopping } from "../dispatch/tools";
import { stopName } from "../dispatch/words";
import type { Session } from "../network/session";
import type { Stop, TrainState } from "../protocol";
import type { Pointer, Tool } from "../state/pointer";
import type { Railway } from "../state/railway";
import { capitalized, trainName } from "../state/words";
import { form } from "./dialog";
import { box, button, el, field, fill, hint, iconButton, toggle } from "./dom";
import { spotChooser } from "./spots";

const USUAL_DWELL_S = 10;

export function scheduleForm(session: Session, pointer: Pointer, train: TrainState, onClose: () => void) {
  const { railway } = session;
  const old = train.autopilot;
  const stops: Stop[] = (old?.stops ?? []).map(({ edge, spot, ess, around, dwell, departure }) => {
    return { edge, spot, ess, around, dwell, departure };
  });
  const manner = { repeat: old?.repeat ?? false, reverse: old?.reverse ?? true };
  const list = el("ol", { className: "stops or-none" });
  let tool: Tool | undefined;

  function edit(at: number, remove: number, ...insert: Stop[]) {
    stops.splice(at, remove, ...insert);
    fill(list, ...stops.map((stop, index) => stopLine(railway, stop, index, () => edit(index, 1))));
  }
  const add = (place: Stop) => edit(stops.length, 0, { ...place, dwell: USUAL_DWELL_S });
  const point = button("Point at stops", () => {
    tool = stopping(railway, stops, (edge) => add({ edge }));
    pointer.hold(tool);
  });
  const close = () => {
    if (tool && pointer.held === tool) pointer.hold(undefined);
    onClose();
  };

  const every = el("input", { type: "number", min: "1", step: "any", placeholder: "A day" });
  every.value = String(old?.every ?? "");
  const start = async () => {
    if (stops.length === 0) throw new Error("choose at least one stop");
    const minutes = every.value ? every.valueAsNumber : undefined;
    const refusal = await session.send({ type: "autopilot", train: train.id, stops, ...manner, every: minutes });
    if (!refusal) return close();
    const index = refusal.path?.match(/stops\D+(\d+)/)?.[1];
    throw new Error(index ? `Stop ${Number(index) + 1}: ${refusal.detail}` : refusal.detail);
  };
  const takeAway = async () => (await session.order({ type: "cancelAutopilot", train: train.id })) && close();

  edit(0, 0);
  return box(
    "stack",
    el("h3", {}, `Schedule of ${trainName(train)}`),
    form(
      "Start the schedule",
      start,
      list,
      box(
        "inline",
        point,
        spotChooser(railway, "Add a spot", ({ id, edges }) => add({ spot: id, edge: edges[0] })),
      ),
      toggle("Repeat", manner.repeat, ({ checked }) => Object.assign(manner, { repeat: checked })),
      toggle("Forwards only", !manner.reverse, ({ checked }) => Object.assign(manner, { reverse: !checked })),
      field("Times come round every, min", every),
      railway.signalling.clock.seconds === undefined && hint("Departure times count only with a fast clock."),
    ),
    box("choices", button("Back", close), old && button("Remove the schedule", takeAway, "quiet warning")),
  );
}

function stopLine(railway: Railway, stop: Stop, index: number, remove: () => void): HTMLElement {
  const dwell = el("input", { type: "number", min: "0", step: "any", required: true, value: String(stop.dwell) });
  dwell.oninput = () => Object.assign(stop, { dwell: dwell.valueAsNumber });
  const departure = el("input", { type: "time", value: stop.departure ?? "", step: "any" });
  departure.oninput = () => Object.assign(stop, { departure: departure.value || undefined });
  return el(
    "li",
    {},
    el("strong", {}, `${index + 1}. ${capitalized(stopName(railway, stop))}`),
    field("Dwell, s", dwell),
    field("Departure", departure),
    iconButton("bin", `Remove stop ${index + 1}`, remove, "quiet bare"),
  );
}
