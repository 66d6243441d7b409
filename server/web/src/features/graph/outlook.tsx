// The graph in words: the meets and conflicts that are to come, and one train's times at each place.

import { timeOfDay } from "../../model/railway/fast-clock";
import type { GraphEvent, GraphTrain, TrainGraph } from "../../protocol";
import { t } from "../../text/messages";
import { Button, IconButton } from "../../ui/buttons";
import { bound, Select } from "../../ui/fields";
import { Hint, List } from "../../ui/lists";
import { EventWords, MarkSample } from "./chart";
import { isConflict, type Names } from "./words";

/** So many of a train's calls are listed on each side of the present. */
const CALLS = 12;

interface OutlookProps {
  graph: TrainGraph;
  names: Names;
  chosen: { value: string | undefined };
  show(event: GraphEvent): void;
}

export function Outlook({ graph, names, chosen, show }: OutlookProps) {
  const train = graph.trains.find(({ id }) => id === chosen.value);
  const events = graph.events.filter((event) => !train || event.train === train.id || event.other === train.id);
  const choices = graph.trains.map(({ id }) => [id, names.inFull(id)] as const);
  const none = graph.until > graph.now ? t("graph-no-events", { time: timeOfDay(graph.until) }) : t("graph-stopped");
  return (
    <aside class="graph-outlook stack" aria-label={t("graph-events")}>
      <div class="inline">
        <Select
          label={t("graph-events")}
          value={bound(train?.id, (id) => (chosen.value = id))}
          choices={[[undefined, t("graph-all-trains")], ...choices]}
        />
        {train && (
          <IconButton
            icon="close"
            label={t("graph-all-trains")}
            caption={false}
            onPress={() => (chosen.value = undefined)}
          />
        )}
      </div>
      <List items={[...events.entries()]} none={none}>
        {([index, event]) => (
          <li key={index}>
            <Button class="quiet graph-event" onPress={() => show(event)}>
              <MarkSample isAlarming={isConflict(event)} />
              <time>{timeOfDay(event.time)}</time>
              <EventWords graph={graph} names={names} event={event} />
            </Button>
          </li>
        )}
      </List>
      {train && <Calls graph={graph} names={names} train={train} />}
    </aside>
  );
}

function Calls({ graph: { now }, names, train: { calls } }: { graph: TrainGraph; names: Names; train: GraphTrain }) {
  const past = calls.filter(({ arrival }) => arrival <= now).length;
  const time = (at: number | null | undefined) =>
    typeof at === "number" ? <td class={at > now ? "foreseen" : undefined}>{timeOfDay(at)}</td> : <td />;
  if (calls.length === 0) return null;
  return (
    <>
      <table class="graph-calls figures">
        <thead>
          <tr>
            <th>{t("graph-place")}</th>
            <th>{t("graph-arrival")}</th>
            <th>{t("field-departure")}</th>
          </tr>
        </thead>
        <tbody>
          {calls.slice(Math.max(past - CALLS, 0), past + CALLS).map(({ place, arrival, departure }, index) => (
            <tr key={index}>
              <th scope="row">{names.places[place]}</th>
              {time(arrival === departure ? undefined : arrival)}
              {time(departure)}
            </tr>
          ))}
        </tbody>
      </table>
      <Hint>{t("graph-calls-help")}</Hint>
    </>
  );
}
