// A dispatcher's form for a new car, and the tool that then puts it down.

import { useSignal } from "@preact/signals";
import { useState } from "preact/hooks";
import { subtract } from "../../geometry/vector";
import { freeName, randomId } from "../../model/ids";
import type { Tool } from "../../model/pointer";
import type { KnownLook } from "../../model/railway/cars";
import { CAR_LOOKS, paintOf } from "../../model/railway/cars";
import { carName, roadName } from "../../model/words/names";
import type { Car } from "../../protocol";
import { t } from "../../text/messages";
import { Select, TextField, Toggle } from "../../ui/fields";
import { Form } from "../../ui/form";
import { closePanels, Panel } from "../../ui/panels";
import { useLayout } from "../context";

type Place = Pick<Car, "position" | "road">;

export function NewCar() {
  const { session, railway, carControls, pointer } = useLayout();
  const { roads, cars } = railway.traffic;
  const [id] = useState(() => randomId("car"));
  const [look, colour, name] = [useSignal<KnownLook>(CAR_LOOKS[0]), useSignal(paintOf({ id })), useSignal("")];
  const [road, selfDriving] = [useSignal(roads[0]?.objId), useSignal(true)];
  const put = async (place: Place) => {
    const free = freeName(name.value.trim() || t(`car-${look.value}`), new Set([...cars.values()].map(carName)));
    const parked = !selfDriving.value || !place.road;
    const car = { id, name: free, look: look.value, colour: colour.value, parked, ...place };
    const placed = await session.order({ type: "placeCar", car });
    if (placed && parked) carControls.pick(id);
    return placed;
  };
  const next = () => {
    closePanels();
    pointer.hold(placingCar(put, road.value));
  };
  return (
    <Panel title={t("car-add")}>
      <Form verb={t("car-put")} action={next}>
        <div class="inline">
          <Select label={t("kind")} value={look} choices={CAR_LOOKS.map((it) => [it, t(`car-${it}`)])} />
          <TextField type="color" label={t("colour")} value={colour} />
        </div>
        <TextField label={t("field-name")} value={name} placeholder={t("optional")} />
        {roads.length > 1 && (
          <Select label={t("road")} value={road} choices={roads.map((it) => [it.objId, roadName(it)])} />
        )}
        {roads.length > 0 && <Toggle label={t("car-drives-itself")} value={selfDriving} />}
      </Form>
    </Panel>
  );
}

function placingCar(put: (place: Place) => Promise<boolean>, road: string | undefined): Tool {
  return {
    prompt: t(road ? "prompt-car-road" : "prompt-car"),
    find(aim) {
      const slab = aim.road();
      const position = slab?.position ?? aim.ground();
      const arrow = slab && subtract(slab.corners[3], slab.corners[0]);
      return position && { position, arrow, use: () => put({ position, road: slab?.road }) };
    },
    options: road ? { "option-at-start": () => put({ road }) } : undefined,
  };
}
