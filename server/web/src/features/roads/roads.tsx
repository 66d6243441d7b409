// The roads and their cars: picking a car, putting cars down and taking them away, and starting races.

import { useSignal } from "@preact/signals";
import { paintOf } from "../../model/railway/cars";
import { carName, roadName } from "../../model/words/names";
import { carText } from "../../model/words/schedules";
import type { CarState, RoadGraph } from "../../protocol";
import { may } from "../../protocol/roles";
import { t } from "../../text/messages";
import { formatLength } from "../../text/units";
import { Button, IconButton } from "../../ui/buttons";
import { NumberField } from "../../ui/fields";
import { Form } from "../../ui/form";
import { Hint, List, Row, Section } from "../../ui/lists";
import { closePanels, openPanel, Panel } from "../../ui/panels";
import { confirmThen } from "../../ui/questions";
import { useLayout } from "../context";
import { KartTrackButton } from "../files/kart-track";
import { NewCar } from "./new-car";

/** As many as the server lets race. */
const MOST_RACERS = 100;

export function Roads() {
  const { session, railway } = useLayout();
  const { traffic, me } = railway;
  return (
    <Panel title={t("roads-and-cars")}>
      <Section title={t(session.area ? "in-view" : "cars")}>
        {may(me, "dispatcher") && <Button onPress={() => openPanel(<NewCar />)}>{t("car-add")}</Button>}
        <List items={[...traffic.cars.values()]} label={t("cars")}>
          {(car) => <CarRow key={car.id} car={car} />}
        </List>
      </Section>
      <Section title={t("roads")}>
        <List items={traffic.roads} label={t("roads")}>
          {(road) => <RoadRow key={road.objId} road={road} />}
        </List>
        {may(me, "builder") && <KartTrackButton label={t("kart-import")} />}
      </Section>
    </Panel>
  );
}

function CarRow({ car }: { car: CarState }) {
  const { session, railway, carControls } = useLayout();
  const [{ me }, name] = [railway, carName(car)];
  const verb = may(me, "driver") && (!car.driver || car.driver === me?.id) ? "car-drive" : "car-watch";
  const pick = () => {
    closePanels();
    carControls.pick(car.id);
  };
  const remove = () =>
    confirmThen(t("remove"), t("car-remove-warning", { name }), () =>
      session.order({ type: "removeCar", car: car.id }),
    );
  return (
    <Row name={name} remark={carText(railway, car)} colour={paintOf(car)}>
      <Button aria-label={`${t(verb)} ${name}`} onPress={pick}>
        {t(verb)}
      </Button>
      {may(me, "dispatcher") && (
        <IconButton icon="bin" label={t("remove-it", { name })} caption={false} onPress={remove} />
      )}
    </Row>
  );
}

function RoadRow({ road }: { road: RoadGraph }) {
  const { session, railway } = useLayout();
  const [{ me, traffic }, { objId }, name] = [railway, road, roadName(road)];
  const remove = () =>
    confirmThen(t("remove"), t("road-remove-warning", { name }), () =>
      session.order({ type: "removeRoad", road: objId }),
    );
  const isRacing = traffic.races.has(objId);
  const race = () => (isRacing ? session.order({ type: "endRace", road: objId }) : openPanel(<NewRace road={road} />));
  return (
    <Row name={name} remark={t("road-lap", { length: formatLength(road.lapLength) })}>
      {may(me, "dispatcher") && (
        <Button aria-label={t(isRacing ? "race-end-on" : "race-on", { road: name })} onPress={race}>
          {t(isRacing ? "race-end" : "race")}
        </Button>
      )}
      {may(me, "builder") && (
        <IconButton icon="bin" label={t("remove-it", { name })} caption={false} onPress={remove} />
      )}
    </Row>
  );
}

function NewRace({ road }: { road: RoadGraph }) {
  const [{ session, railway }, laps] = [useLayout(), useSignal<number | undefined>(3)];
  const own = [...railway.traffic.cars.values()].filter((car) => car.road === road.objId);
  // Of too many, members' cars race. They start at the back, as those that drive themselves cannot overtake.
  const racers = own.sort((one, other) => Number(!other.driver) - Number(!one.driver)).slice(-MOST_RACERS);
  const start = async () => {
    const cars = own.length > MOST_RACERS ? racers.map(({ id }) => id) : undefined;
    if (await session.order({ type: "startRace", road: road.objId, laps: laps.value, cars })) closePanels();
  };
  return (
    <Panel title={t("race-on", { road: roadName(road) })}>
      <Form verb={t("race-start")} action={start}>
        <NumberField label={t("field-laps")} value={laps} least={1} most={1000} whole required autofocus />
        {/* The road may have cars that are out of view. */}
        <Hint>{t(racers.length > 0 || session.area ? "race-help" : "refusal-no_race-startRace")}</Hint>
      </Form>
    </Panel>
  );
}
