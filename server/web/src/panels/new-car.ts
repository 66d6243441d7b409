// A dispatcher's dialog for a new car, and the tool that then puts it down.

import { subtract } from "../motion/vector";
import type { Session } from "../network/session";
import type { Car } from "../protocol";
import { CAR_LOOKS, carName, paintOf, roadName } from "../state/cars";
import type { Pointer, Tool } from "../state/pointer";
import type { Wheel } from "../state/wheel";
import { capitalized, freeName, randomId } from "../state/words";
import { closeDialogs, form, openDialog } from "./dialog";
import { box, el, field, select, toggle } from "./dom";

type Place = Pick<Car, "position" | "road">;

export function openNewCar(session: Session, wheel: Wheel, pointer: Pointer): void {
  const { roads, cars } = session.railway.traffic;
  const id = randomId("car");
  const look = select(
    CAR_LOOKS.map((look) => [look, capitalized(look)] as const),
    CAR_LOOKS[0],
  );
  const colour = el("input", { type: "color", value: paintOf({ id }) });
  const name = el("input", { placeholder: "Optional", maxLength: 60 });
  const road = select<string | undefined>(
    roads.map((road) => [road.objId, roadName(road)] as const),
    roads[0]?.objId,
  );
  let drivesItself = true;
  const choice = toggle("Drives itself on a road", drivesItself, ({ checked }) => {
    drivesItself = checked;
  });

  const put = async (place: Place) => {
    const free = freeName(name.value.trim() || capitalized(look.value()), new Set([...cars.values()].map(carName)));
    const parked = !drivesItself || !place.road;
    const car = { id, name: free, look: look.value(), colour: colour.value, parked, ...place };
    const placed = await session.order({ type: "placeCar", car });
    if (placed && parked) wheel.pick(id);
    return placed;
  };
  const next = async () => {
    closeDialogs();
    pointer.hold(placing(put, road.value()));
  };
  const looks = box("inline", field("Kind", look.element), field("Colour", colour));
  const onRoad = [roads.length > 1 && field("Road", road.element), roads.length > 0 && choice];
  openDialog("Add a car", form("Put it down", next, looks, field("Name", name), ...onRoad));
}

function placing(put: (place: Place) => Promise<boolean>, road: string | undefined): Tool {
  return {
    prompt: road ? "Point at a road or the ground for the car" : "Point at the ground for the car",
    find(aim) {
      const slab = aim.road();
      const position = slab?.position ?? aim.ground();
      const arrow = slab && subtract(slab.corners[3], slab.corners[0]);
      return position && { position, arrow, use: () => put({ position, road: slab?.road }) };
    },
    options: road ? { "At the start": () => put({ road }) } : undefined,
  };
}
