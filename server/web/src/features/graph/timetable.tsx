// The desk's timetable: a table for each service and each train with a schedule.

import { type Signal, signal } from "@preact/signals";
import type { TargetedEvent } from "preact";
import { robotOn } from "../../model/railway/crews";
import type { Railway } from "../../model/railway/railway";
import { hasEngine } from "../../model/railway/vehicles";
import { trainName } from "../../model/words/names";
import { may } from "../../protocol/roles";
import { t } from "../../text/messages";
import { IconButton } from "../../ui/buttons";
import { bound } from "../../ui/fields";
import { useEvery } from "../../ui/hooks";
import { Hint } from "../../ui/lists";
import { useLayout } from "../context";
import { stopsOf, USUAL_DWELL_S } from "../dispatch/send-schedule";
import { printTimetable } from "./printing";
import { type Draft, TableForm } from "./table-form";
import { keyOf, type Place, placeKey, rowName, scheduleOf, tablesOf, trainTable } from "./tables";
import { useGraph } from "./use-graph";
import "./timetable.css";

/** By the table's key. What has yet to be saved is kept while the dispatcher looks at another tab. */
const allDrafts = new WeakMap<object, Signal<Record<string, Draft | undefined>>>();

export function Timetable() {
  const [{ session, railway }, { graph, refresh }] = [useLayout(), useGraph()];
  useEvery(1000);
  const drafts = allDrafts.get(session) ?? signal<Record<string, Draft | undefined>>({});
  allDrafts.set(session, drafts);
  const setDraft = (key: string, draft: Draft | undefined) => (drafts.value = { ...drafts.value, [key]: draft });
  const tables = tablesOf(railway, (key) => drafts.value[key] !== undefined);
  const written = tables.filter(({ saved }) => saved.rows.length > 0);
  const [locations, stops] = [locationChoices(railway), stopChoices(railway)];

  const free = [...railway.trains.values()].filter(
    (train) => hasEngine(train) && !train.autopilot && !robotOn(railway, train) && !drafts.value[keyOf(train)],
  );
  const add = ({ currentTarget }: TargetedEvent<HTMLSelectElement>) => {
    const train = railway.trains.get(currentTarget.value);
    currentTarget.value = "";
    if (!train) return;
    const { key, saved } = trainTable(railway, train);
    const rows = [{ place: undefined, departure: "", dwell: USUAL_DWELL_S }];
    setDraft(key, { from: JSON.stringify(saved), contents: { ...saved, rows } });
  };
  return (
    <div class="timetable">
      <div class="timetable-tools">
        {may(railway.me, "dispatcher") && free.length > 0 && stops.length > 0 && (
          <select aria-label={t("timetable-add")} onChange={add}>
            <option value="">{`${t("timetable-add")}…`}</option>
            {free.map((train) => (
              <option key={train.id} value={train.id}>
                {trainName(railway, train)}
              </option>
            ))}
          </select>
        )}
        <IconButton
          icon="print"
          label={t("print")}
          disabled={written.length === 0}
          onPress={() => printTimetable(session.title, railway, written)}
        />
        {tables.length === 0 && <Hint>{t("timetable-empty")}</Hint>}
        {tables.length > 0 && !railway.signalling.clock.setting && <Hint>{t("schedule-needs-clock")}</Hint>}
      </div>
      {tables.map((table) => (
        <TableForm
          key={table.key}
          table={table}
          draft={bound(drafts.value[table.key], (draft) => setDraft(table.key, draft))}
          places={table.service ? locations : stops}
          graph={graph}
          onSaved={refresh}
        />
      ))}
    </div>
  );
}

function locationChoices(railway: Railway) {
  return named(
    railway,
    [...railway.operations.locations.keys()].map((location) => ({ location })),
  );
}

/** The spots, and wherever else some train stops. */
function stopChoices(railway: Railway) {
  const used = [...railway.trains.values()].flatMap((train) => stopsOf(scheduleOf(railway, train)));
  const others = used.filter(({ spot }) => !spot).map(({ edge, ess, around }) => ({ edge, ess, around }));
  const spots = [...railway.spots.values()].map(({ id, edges }) => ({ spot: id, edge: edges[0] }));
  return named(railway, [...new Map(others.map((place) => [placeKey(place), place])).values(), ...spots]);
}

function named(railway: Railway, places: Place[]) {
  return places
    .map((place) => ({ place, key: placeKey(place), name: rowName(railway, place) }))
    .sort((one, other) => one.name.localeCompare(other.name, undefined, { numeric: true }));
}
