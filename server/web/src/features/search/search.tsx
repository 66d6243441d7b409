// Finds a train, a vehicle, a road car, a spot or a turnout by its name, and shows it.

import { useSignal } from "@preact/signals";
import type { Vector } from "../../geometry/vector";
import { paintOf } from "../../model/railway/cars";
import { hasEngine, liveryOf, trainColour } from "../../model/railway/vehicles";
import { carName, spotKindName, trainName, turnoutName, vehicleName } from "../../model/words/names";
import { positionOfSpot, positionOnTrack } from "../../model/words/places";
import type { TrainState } from "../../protocol";
import { isSmallScreen } from "../../settings/preferences";
import { dotted, t } from "../../text/messages";
import { matching } from "../../text/search";
import { Button } from "../../ui/buttons";
import { TextField } from "../../ui/fields";
import { Form } from "../../ui/form";
import { About, Hint, List, Swatch } from "../../ui/lists";
import { closePanels, Panel } from "../../ui/panels";
import type { OpenLayout } from "../context";
import { useLayout } from "../context";

interface Found {
  key: string;
  name: string;
  kind: string;
  colour?: string;
  show(): void;
}

export function Search() {
  const [layout, text] = [useLayout(), useSignal("")];
  const matches = matching(text.value);
  const found = everything(layout).filter(({ name, kind }) => matches(`${name} ${kind}`));
  const choose = (item: Found | undefined) => {
    item?.show();
    if (item && isSmallScreen.value) closePanels();
  };
  return (
    <Panel title={t("search")}>
      <Form verb={t("show")} inline action={() => choose(found[0])}>
        <TextField type="search" label={t("search-what")} value={text} autofocus />
      </Form>
      {layout.session.area && <Hint>{t("search-in-view")}</Hint>}
      <List items={found} label={t("search-results")} none={t("search-nothing")}>
        {(item) => (
          <li key={item.key}>
            <Button class="row quiet" onPress={() => choose(item)}>
              {item.colour && <Swatch colour={item.colour} />}
              <About name={item.name} remark={item.kind} />
            </Button>
          </li>
        )}
      </List>
    </Panel>
  );
}

function everything({ railway, stage, controls, carControls }: OpenLayout): Found[] {
  const item = (key: string, name: string, kind: string, locate: () => Vector | undefined, colour?: string) => ({
    key,
    name,
    kind,
    colour,
    show: () => stage.pointOut(locate(), name),
  });
  // A member who is driving keeps their own train in the cab.
  const pickIfIdle = (train: TrainState) => {
    if (controls.train?.driver !== railway.me?.id && !carControls.isMine) controls.pick(train.id);
  };
  const trains = [...railway.trains.values()];
  const engines = trains.filter(hasEngine).map((train) => {
    const locate = () => {
      pickIfIdle(train);
      return railway.positionOf(train.id);
    };
    return item(`train ${train.id}`, trainName(railway, train), t("train"), locate, trainColour(train));
  });
  const spots = [...railway.spots.values()].map((spot) =>
    item(`spot ${spot.id}`, spot.name, spotKindName(spot), () => positionOfSpot(railway, spot)),
  );
  const vehicles = trains.flatMap((train) =>
    train.vehicles.map((vehicle) => {
      const kind = dotted(t(vehicle.powered ? "engine" : "wagon"), hasEngine(train) && trainName(railway, train));
      return item(
        `vehicle ${vehicle.id}`,
        vehicleName(vehicle),
        kind,
        () => stage.positionOfVehicle(train, vehicle.id),
        liveryOf(vehicle),
      );
    }),
  );
  const turnouts = (railway.track?.switches ?? []).map(({ objId }) =>
    item(`turnout ${objId}`, turnoutName(railway, objId), t("turnout"), () => positionOnTrack(railway, objId)),
  );
  const cars = [...railway.traffic.cars.values()].map((car) =>
    item(`car ${car.id}`, carName(car), t("car"), () => railway.positionOf(car.id), paintOf(car)),
  );
  return [...engines, ...spots, ...vehicles, ...turnouts, ...cars];
}
