// A dispatcher sets up the trains that run in every session.

import { useSignal } from "@preact/signals";
import { freeId } from "../../../model/ids";
import { fleetRows } from "../../../model/operations/fleet";
import { carTypeName, locationName, nameOfVehicle } from "../../../model/words/operations";
import type { Service } from "../../../protocol";
import { dotted, t } from "../../../text/messages";
import { lengthUnit } from "../../../text/units";
import { Button, IconButton } from "../../../ui/buttons";
import { type Bound, bound, NumberField, Select, TextField } from "../../../ui/fields";
import { Form } from "../../../ui/form";
import { useLoaded } from "../../../ui/hooks";
import { Hint, List, Row } from "../../../ui/lists";
import { openPanel, Panel, useClose } from "../../../ui/panels";
import { confirmThen } from "../../../ui/questions";
import { WordsField } from "../../../ui/words-field";
import { useLayout } from "../../context";
import { byName, knownCarTypes } from "../choices";
import "./business.css";

interface TimedStop {
  location: string;
  /** Empty if it has none. */
  time: string;
}

export function Services() {
  const { session, railway } = useLayout();
  const { services, locations } = railway.operations;
  const remove = ({ id, name }: Service) =>
    confirmThen(t("remove"), t("service-remove-warning", { name }), () =>
      session.order({ type: "removeService", service: id }),
    );
  const remark = ({ engine, stops }: Service) =>
    dotted(nameOfVehicle(railway, engine), stops.map((id) => locationName(railway, id)).join(" › "));
  return (
    <Panel title={t("services")}>
      <Hint>{t(locations.size > 0 ? "service-help" : "service-needs-location")}</Hint>
      <Button class="primary" disabled={locations.size === 0} onPress={() => openPanel(<ServiceForm />)}>
        {t("service-add")}
      </Button>
      <List items={byName(services.values())}>
        {(service) => (
          <Row key={service.id} name={service.name} remark={remark(service)}>
            <IconButton
              icon="rename"
              label={t("change-it", { name: service.name })}
              caption={false}
              onPress={() => openPanel(<ServiceForm old={service} />)}
            />
            <IconButton
              icon="bin"
              label={t("remove-it", { name: service.name })}
              caption={false}
              onPress={() => remove(service)}
            />
          </Row>
        )}
      </List>
    </Panel>
  );
}

function ServiceForm({ old }: { old?: Service }) {
  const [{ session, railway, api }, close] = [useLayout(), useClose()];
  const { services } = railway.operations;
  const [name, engine] = [useSignal(old?.name ?? ""), useSignal(old?.engine)];
  const stops = useSignal(old?.stops.map((location, index) => ({ location, time: old.times?.[index] ?? "" })) ?? []);
  const [maxLength, accepts] = [useSignal(old?.maxLength ?? undefined), useSignal(old?.accepts ?? [])];
  const [records = []] = useLoaded(async () =>
    (await api.call("GET /layouts/{id}/vehicles")).filter((it) => it.powered),
  );
  const userOf = (id: string) => [...services.values()].find((it) => it.engine === id && it.id !== old?.id)?.name;
  const engines = byName(fleetRows(railway, records)).map(
    ({ record: { id, spot }, name, at }) => [id, dotted(name, spot && at, userOf(id))] as const,
  );
  const save = async () => {
    if (!engine.value) throw new Error(t("service-needs-engine"));
    if (stops.value.length === 0) throw new Error(t("schedule-needs-stop"));
    const service = {
      id: old?.id ?? freeId(name.value, [...services.keys()]),
      name: name.value.trim(),
      engine: engine.value,
      stops: stops.value.map(({ location }) => location),
      times: stops.value.some(({ time }) => time) ? stops.value.map(({ time }) => time || null) : [],
      maxLength: maxLength.value,
      accepts: accepts.value,
    };
    if (await session.order({ type: "setService", service })) close();
  };
  return (
    <Panel title={old ? t("change-it", { name: old.name }) : t("service-add")}>
      <Form verb={t("save")} action={save}>
        <TextField label={t("field-name")} value={name} required />
        <Select label={t("engine")} value={engine} choices={[[undefined, "…"], ...engines]} />
        <Stops stops={stops} />
        <NumberField
          label={t("service-length")}
          value={maxLength}
          unit={lengthUnit()}
          least={1}
          placeholder={t("any")}
        />
        <WordsField
          label={t("car-types")}
          value={accepts}
          known={knownCarTypes(railway)}
          none={t("any")}
          nameOf={carTypeName}
        />
      </Form>
    </Panel>
  );
}

function Stops({ stops }: { stops: Bound<TimedStop[]> }) {
  const { operations, signalling } = useLayout().railway;
  const choices = byName(operations.locations.values()).map(({ id, name }) => [id, name] as const);
  const add = () => {
    const location = choices.find(([id]) => !stops.value.some((stop) => stop.location === id)) ?? choices[0];
    if (location) stops.value = [...stops.value, { location: location[0], time: "" }];
  };
  return (
    <>
      {stops.value.map((stop, index) => {
        const label = t("stop-number", { number: index + 1 });
        const field = (key: keyof TimedStop) =>
          bound(stop[key], (text) => (stops.value = stops.value.with(index, { ...stop, [key]: text })));
        return (
          <div key={index} class="service-stop">
            <Select label={label} value={field("location")} choices={choices} />
            <TextField type="time" label={t("field-departure")} value={field("time")} />
            <IconButton
              icon="close"
              label={t("remove-it", { name: label })}
              caption={false}
              class="quiet"
              onPress={() => (stops.value = stops.value.toSpliced(index, 1))}
            />
          </div>
        );
      })}
      <Button onPress={add}>{t("service-add-stop")}</Button>
      {!signalling.clock.setting && stops.value.some(({ time }) => time) && <Hint>{t("schedule-needs-clock")}</Hint>}
    </>
  );
}
