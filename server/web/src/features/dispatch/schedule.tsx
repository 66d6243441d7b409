// A dispatcher's form for one train's schedule. Nothing is sent until it is started.

import { useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { trainName } from "../../model/words/names";
import { positionOnTrack } from "../../model/words/places";
import { explainRefusal } from "../../model/words/refusals";
import { stopName } from "../../model/words/schedules";
import type { Command, Stop, TrainState } from "../../protocol";
import { t } from "../../text/messages";
import { Button, IconButton } from "../../ui/buttons";
import { bound, NumberField, TextField, Toggle } from "../../ui/fields";
import { Form } from "../../ui/form";
import { Hint, List } from "../../ui/lists";
import { Panel, useClose } from "../../ui/panels";
import { useLayout } from "../context";
import { SpotChooser } from "./spot-chooser";
import { stopping } from "./tools";

const USUAL_DWELL_S = 10;

export function Schedule({ train }: { train: TrainState }) {
  const [{ session, railway, pointer }, close] = [useLayout(), useClose()];
  const old = train.autopilot;
  const stops = useSignal<Stop[]>(
    (old?.stops ?? []).map(({ edge, spot, ess, around, dwell, departure }) => ({
      edge,
      spot,
      ess,
      around,
      dwell,
      departure,
    })),
  );
  const [repeat, forwardsOnly] = [useSignal(old?.repeat ?? false), useSignal(old?.reverse === false)];
  const every = useSignal(old?.every ?? undefined);
  const add = (place: Stop) => (stops.value = [...stops.value, { ...place, dwell: USUAL_DWELL_S }]);
  const tool = useMemo(() => stopping(railway, stops, (edge) => add({ edge })), []);
  useEffect(() => () => pointer.held === tool && pointer.hold(undefined), []);

  const start = async () => {
    if (stops.value.length === 0) throw new Error(t("schedule-needs-stop"));
    const manner = { repeat: repeat.value, reverse: !forwardsOnly.value, every: every.value };
    const command: Command = { type: "autopilot", train: train.id, stops: stops.value, ...manner };
    const refusal = await session.send(command);
    if (!refusal) return close();
    const index = Number(refusal.path?.match(/stops\D+(\d+)/)?.[1]);
    const [stop, { text }] = [stops.value[index], explainRefusal(railway, command, refusal)];
    const position = positionOnTrack(railway, stop?.edge ?? "");
    if (position) pointer.mark({ position, text: t("stop-number", { number: index + 1 }) });
    throw new Error(stop ? `${t("stop-number", { number: index + 1 })}: ${text}` : text);
  };
  const takeAway = async () => (await session.order({ type: "cancelAutopilot", train: train.id })) && close();
  return (
    <Panel title={t("schedule-of", { train: trainName(railway, train) })}>
      <Form verb={t("schedule-start")} action={start}>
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
