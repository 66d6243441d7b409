// A dispatcher's form for one train's schedule. Nothing is sent until it is started or saved.

import { useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { trainName } from "../../model/words/names";
import { stopName } from "../../model/words/schedules";
import type { Stop, TrainState } from "../../protocol";
import { t } from "../../text/messages";
import { Button, IconButton } from "../../ui/buttons";
import { bound, NumberField, TextField, Toggle } from "../../ui/fields";
import { Form } from "../../ui/form";
import { Hint, List } from "../../ui/lists";
import { Panel, useClose } from "../../ui/panels";
import { useLayout } from "../context";
import { sendSchedule, stopsOf, USUAL_DWELL_S } from "./send-schedule";
import { SpotChooser } from "./spot-chooser";
import { stopping } from "./tools";

export function Schedule({ train }: { train: TrainState }) {
  const [layout, close] = [useLayout(), useClose()];
  const { session, railway, pointer } = layout;
  const old = train.autopilot;
  const stops = useSignal(stopsOf(old));
  const [repeat, forwardsOnly] = [useSignal(old?.repeat ?? false), useSignal(old?.reverse === false)];
  const every = useSignal(old?.every ?? undefined);
  const add = (place: Stop) => (stops.value = [...stops.value, { ...place, dwell: USUAL_DWELL_S }]);
  const tool = useMemo(() => stopping(railway, stops, (edge) => add({ edge })), []);
  useEffect(() => () => pointer.held === tool && pointer.hold(undefined), []);

  // A train that is under way goes on from where it is.
  const status = railway.trains.get(train.id)?.autopilot?.status;
  const type = status === undefined || status === "finished" ? "autopilot" : "changeSchedule";
  const send = async () => {
    const manner = { repeat: repeat.value, reverse: !forwardsOnly.value, every: every.value };
    await sendSchedule(layout, { type, train: train.id, stops: stops.value, ...manner });
    close();
  };
  const takeAway = async () => (await session.order({ type: "cancelAutopilot", train: train.id })) && close();
  return (
    <Panel title={t("schedule-of", { train: trainName(railway, train) })}>
      <Form verb={t(type === "autopilot" ? "schedule-start" : "save")} action={send}>
        <List items={[...stops.value.entries()]} none={t("schedule-needs-stop")}>
          {([index, stop]) => (
            <StopLine
              key={index}
              stop={stop}
              number={index + 1}
              replace={(...made) => (stops.value = stops.value.toSpliced(index, 1, ...made))}
            />
          )}
        </List>
        <div class="inline">
          <Button onPress={() => pointer.hold(tool)}>{t("schedule-point")}</Button>
          <SpotChooser label={t("schedule-add-spot")} choose={({ id, edges }) => add({ spot: id, edge: edges[0] })} />
        </div>
        <Toggle label={t("schedule-repeat")} value={repeat} />
        <Toggle label={t("schedule-forwards")} value={forwardsOnly} />
        <NumberField label={t("field-every")} value={every} least={1} placeholder={t("lifetime-day")} />
        {railway.signalling.clock.seconds === undefined && <Hint>{t("schedule-needs-clock")}</Hint>}
      </Form>
      {old && (
        <Button class="quiet warning" onPress={takeAway}>
          {t("schedule-remove")}
        </Button>
      )}
    </Panel>
  );
}

function StopLine({ stop, number, replace }: { stop: Stop; number: number; replace(...made: Stop[]): void }) {
  const { railway } = useLayout();
  return (
    <li class="schedule-stop">
      <strong>{`${number}. ${stopName(railway, stop)}`}</strong>
      <NumberField
        label={t("field-dwell")}
        value={bound(stop.dwell, (dwell) => replace({ ...stop, dwell }))}
        least={0}
        required
      />
      <TextField
        type="time"
        step="any"
        label={t("field-departure")}
        value={bound(stop.departure ?? "", (time) => replace({ ...stop, departure: time || undefined }))}
      />
      <IconButton
        icon="bin"
        label={t("remove-it", { name: t("stop-number", { number }) })}
        caption={false}
        class="quiet"
        onPress={() => replace()}
      />
    </li>
  );
}
