// One train's table. Nothing is sent until it is saved, and the train runs on meanwhile.

import { useSignal } from "@preact/signals";
import { timeOfDay } from "../../model/railway/fast-clock";
import type { GraphDeparture, TrainGraph } from "../../protocol";
import { may } from "../../protocol/roles";
import { dotted, t } from "../../text/messages";
import { Button, IconButton, useOnce } from "../../ui/buttons";
import { type Bound, bound, NumberField, TextField, Toggle } from "../../ui/fields";
import { About, Hint } from "../../ui/lists";
import { useLayout } from "../context";
import { StopRefusal, USUAL_DWELL_S } from "../dispatch/send-schedule";
import { type Contents, goesBack, type Place, placeKey, type Row, rowName, saveTable, type Table } from "./tables";

export interface Draft {
  /** The JSON of what was saved when it was begun. */
  from: string;
  contents: Contents;
}

type Places = { place: Place; key: string; name: string }[];

interface TableProps {
  table: Table;
  draft: Bound<Draft | undefined>;
  places: Places;
  graph: TrainGraph | undefined;
  onSaved(): void;
}

export function TableForm({ table, draft, places, graph, onSaved }: TableProps) {
  const [layout, failure] = [useLayout(), useSignal<Error>()];
  const [contents, saved] = [draft.value?.contents ?? table.saved, JSON.stringify(table.saved)];
  const { rows, manner } = contents;
  const mayChange = may(layout.railway.me, "dispatcher");
  const change = (part: Partial<Contents> | undefined) => {
    failure.value = undefined;
    draft.value = part && { from: draft.value?.from ?? saved, contents: { ...contents, ...part } };
  };
  const [isBusy, save] = useOnce(async () => {
    try {
      await saveTable(layout, table, contents);
      change(undefined);
      onSaved();
    } catch (error) {
      failure.value = error as Error;
    }
  });
  const onSubmit = (event: Event) => {
    event.preventDefault();
    if (draft.value) void save();
  };

  // The train's place and the forecast go by the rows as they are saved.
  const isAsSaved =
    rows.map(({ place }) => placeKey(place)).join() === table.saved.rows.map(({ place }) => placeKey(place)).join();
  const departures = (graph?.trains ?? []).flatMap(({ id, departures }) =>
    departures.filter(({ service }) => isAsSaved && (service ? service === table.service?.id : id === table.train?.id)),
  );
  const faulty = failure.value instanceof StopRefusal ? failure.value.index : undefined;
  const late = rows.findIndex((_, index) => goesBack(contents, index));
  return (
    <form class="timetable-train stack" aria-label={table.name} onSubmit={onSubmit}>
      <About name={table.name} remark={dotted(table.engine, table.status)} />
      <fieldset class="stack" disabled={!mayChange}>
        <table>
          <thead>
            <tr>
              <th class="number">{t("timetable-number")}</th>
              <th>{t("timetable-stop")}</th>
              <th class="time">{t("field-departure")}</th>
              {manner && <th class="dwell">{t("field-dwell")}</th>}
              <th class="expected">{t("graph-course-expected")}</th>
              {mayChange && <td class="buttons" />}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <tr key={index} aria-current={isAsSaved && index === table.next} data-faulty={index === faulty}>
                <th scope="row" class="number figures">
                  {index + 1}
                </th>
                <RowCells
                  row={row}
                  stop={t("stop-number", { number: index + 1 })}
                  hasDwell={manner !== undefined}
                  isAlone={rows.length === 1}
                  places={places}
                  departure={departures.find(({ stop }) => stop === index)}
                  replace={(...made) => change({ rows: rows.toSpliced(index, 1, ...made) })}
                />
              </tr>
            ))}
          </tbody>
        </table>
        {manner && <Manner value={bound(manner, (changed) => change({ manner: changed }))} />}
      </fieldset>
      {late >= 0 && (
        <Hint>{t(manner?.every ? "timetable-next-round" : "timetable-next-day", { number: late + 1 })}</Hint>
      )}
      {draft.value && table.service && layout.railway.operations.running && !isAsSaved && (
        <Hint>{t("timetable-other-stops")}</Hint>
      )}
      {draft.value && draft.value.from !== saved && !isBusy && <p class="warning">{t("timetable-overtaken")}</p>}
      {failure.value && (
        <p class="warning" role="alert">
          {failure.value.message}
        </p>
      )}
      {draft.value && (
        <div class="inline">
          <button type="submit" class="primary" aria-disabled={isBusy}>
            {t(table.train && table.saved.rows.length === 0 ? "schedule-start" : "save")}
          </button>
          <Button onPress={() => change(undefined)}>{t("cancel")}</Button>
        </div>
      )}
    </form>
  );
}

interface RowProps {
  row: Row;
  /** As "Stop 2". */
  stop: string;
  hasDwell: boolean;
  isAlone: boolean;
  places: Places;
  departure: GraphDeparture | undefined;
  replace(...made: Row[]): void;
}

function RowCells({ row, stop, hasDwell, isAlone, places, departure, replace }: RowProps) {
  const [{ railway }, isOpen, key] = [useLayout(), useSignal(false), placeKey(row.place)];
  const choose = (chosen: string) => replace({ ...row, place: places.find((it) => it.key === chosen)?.place });
  const minutes = departure ? Math.floor((departure.time - (departure.due ?? departure.time)) / 60) : 0;
  const open = () => (isOpen.value = true);
  // A large layout has hundreds of spots and of rows, so a row lists them only once it is used.
  const listed = isOpen.value || !row.place ? places : [];
  return (
    <>
      <td class="place">
        <select
          aria-label={stop}
          required
          value={key}
          onPointerDown={open}
          onFocus={open}
          onChange={({ currentTarget }) => choose(currentTarget.value)}
        >
          {!listed.some((it) => it.key === key) && (
            <option key={key} value={key}>
              {row.place ? rowName(railway, row.place) : "…"}
            </option>
          )}
          {listed.map((it) => (
            <option key={it.key} value={it.key}>
              {it.name}
            </option>
          ))}
        </select>
      </td>
      <td class="time">
        <TextField
          type="time"
          step="any"
          label={dotted(stop, t("field-departure"))}
          value={bound(row.departure, (time) => replace({ ...row, departure: time }))}
        />
      </td>
      {hasDwell && (
        <td class="dwell">
          <NumberField
            label={dotted(stop, t("field-dwell"))}
            value={bound(row.dwell, (dwell) => replace({ ...row, dwell }))}
            least={0}
            required
          />
        </td>
      )}
      <td class={minutes > 0 ? "expected figures warning" : "expected figures"}>
        {departure && timeOfDay(departure.time)}
        {minutes > 0 && ` +${minutes}`}
      </td>
      {may(railway.me, "dispatcher") && (
        <td class="buttons">
          <IconButton
            icon="plus"
            label={t("timetable-insert", { stop })}
            caption={false}
            class="quiet"
            onPress={() => replace(row, { place: undefined, departure: "", dwell: USUAL_DWELL_S })}
          />
          <IconButton
            icon="bin"
            label={t("remove-it", { name: stop })}
            caption={false}
            class="quiet"
            disabled={isAlone}
            onPress={() => replace()}
          />
        </td>
      )}
    </>
  );
}

function Manner({ value }: { value: Bound<NonNullable<Contents["manner"]>> }) {
  const manner = value.value;
  return (
    <div class="timetable-manner">
      <Toggle
        label={t("schedule-repeat")}
        value={bound(manner.repeat, (repeat) => (value.value = { ...manner, repeat }))}
      />
      <Toggle
        label={t("schedule-forwards")}
        value={bound(!manner.reverse, (forwards) => (value.value = { ...manner, reverse: !forwards }))}
      />
      <NumberField
        label={t("field-every")}
        value={bound(manner.every, (every) => (value.value = { ...manner, every }))}
        least={1}
        placeholder={t("lifetime-day")}
      />
    </div>
  );
}
