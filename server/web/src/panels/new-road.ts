// A builder's dialog for a new road, which is then drawn on the ground.

import { drawingRoad } from "../building/road-tool";
import type { Workshop } from "../building/workshop";
import { roadName } from "../state/cars";
import { freeName, randomId } from "../state/words";
import { form, openDialog } from "./dialog";
import { box, el, field, select } from "./dom";
import { kartTrackButton } from "./kart-track";
import { inMetres, sizeInput } from "./sizes";

const KINDS = [
  [false, "A loop, one way round"],
  [true, "Two-way, with a turning circle at each end"],
] as const;

export function openNewRoad({ session, pointer, builder }: Workshop): void {
  const taken = new Set(session.railway.traffic.roads.map(roadName));
  const name = el("input", { value: freeName("Road", taken), maxLength: 60 });
  const kind = select<boolean>(KINDS, false);
  const width = Object.assign(sizeInput(inMetres, 8), { required: true, min: "2", max: "50" });
  kind.element.onchange = () => {
    // Two buses have to pass.
    width.min = kind.value() ? "6.5" : "2";
  };
  const limit = el("input", { type: "number", value: "50", required: true, min: "1" });
  const draw = async () => {
    const sizes = { width: width.valueAsNumber, speedLimit: limit.valueAsNumber / 3.6, twoWay: kind.value() };
    const road = { objId: randomId("road"), name: name.value.trim() || undefined, ...sizes };
    dialog.close();
    builder.dismiss();
    pointer.hold(drawingRoad(road, (command) => builder.edit(command)));
  };
  const sizes = box("inline", field("Width, m", width), field("Speed limit, km/h", limit));
  const dialog = openDialog(
    "New road",
    form("Draw it", draw, field("Name", name), field("Kind", kind.element), sizes),
    kartTrackButton(session),
  );
}
