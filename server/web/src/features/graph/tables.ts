// Trains' schedules and a session's services, as tables of one kind that can be changed and sent back.

import { robotOn } from "../../model/railway/crews";
import type { Railway } from "../../model/railway/railway";
import { trainName } from "../../model/words/names";
import { crewText, fullSpotName, locationName, nameOfVehicle } from "../../model/words/operations";
import { explainRefusal } from "../../model/words/refusals";
import { progressText, stopName } from "../../model/words/schedules";
import type { Command, Service, Stop, TrainState } from "../../protocol";
import { dotted, t } from "../../text/messages";
import type { OpenLayout } from "../context";
import { StopRefusal, sendSchedule, stopsOf } from "../dispatch/send-schedule";

/** A service calls at locations, and a schedule at spots or edges. */
export type Place = Omit<Stop, "dwell" | "departure"> & { location?: string };

export interface Row {
  /** Undefined until it has been chosen. */
  place: Place | undefined;
  /** As `08:30`, or empty. */
  departure: string;
  dwell?: number;
}

export interface Contents {
  rows: Row[];
  /** Only a schedule has it. */
  manner?: { repeat: boolean; reverse: boolean; every?: number };
}

export interface Table {
  key: string;
  name: string;
  /** A service's. */
  engine?: string;
  status: string;
  saved: Contents;
  /** The row that the train is at or makes for. */
  next?: number;
  /** One of these two is set. */
  train?: TrainState;
  service?: Service;
}

/**
 * The services, by their first times, and the trains that have a schedule or are being given one.
 * Tables that have times come first, and services that have none come last.
 */
export function tablesOf(railway: Railway, isDrafted: (key: string) => boolean): Table[] {
  const start = ({ times }: Service) => times?.find(Boolean) ?? "99";
  const services = [...railway.operations.services.values()].sort((one, other) =>
    start(one).localeCompare(start(other)),
  );
  const trains = [...railway.trains.values()].filter((train) => scheduleOf(railway, train) || isDrafted(keyOf(train)));
  const rank = ({ saved, train }: Table) => (saved.rows.some(({ departure }) => departure) ? 0 : train ? 1 : 2);
  return [
    ...services.map((service) => serviceTable(railway, service)),
    ...trains.map((train) => trainTable(railway, train)).sort((one, other) => one.name.localeCompare(other.name)),
  ].sort((one, other) => rank(one) - rank(other));
}

export const keyOf = (train: TrainState): string => `train ${train.id}`;

/** A robot's one run is no schedule of the train's own. */
export function scheduleOf(railway: Railway, train: TrainState) {
  const crew = robotOn(railway, train);
  return crew && crew.robot?.reason !== "engineBusy" ? undefined : (train.autopilot ?? undefined);
}

export function trainTable(railway: Railway, train: TrainState): Table {
  const schedule = scheduleOf(railway, train);
  const rows = stopsOf(schedule).map(({ dwell, departure, ...place }) => ({
    place,
    dwell,
    departure: departure ?? "",
  }));
  const { repeat = false, reverse = true, every } = schedule ?? {};
  return {
    key: keyOf(train),
    name: trainName(railway, train),
    status: schedule ? progressText(railway, schedule) : t("schedule-none"),
    saved: { rows, manner: { repeat, reverse, every: every ?? undefined } },
    next: schedule?.status === "finished" ? undefined : schedule?.next,
    train,
  };
}

function serviceTable(railway: Railway, service: Service): Table {
  const job = railway.operations.running && railway.operations.job(service.id);
  const hasSameStops = job?.stops.map(({ location }) => location).join() === service.stops.join();
  const rows = service.stops.map((location, at) => ({ place: { location }, departure: service.times?.[at] ?? "" }));
  return {
    key: `service ${service.id}`,
    name: service.name,
    engine: nameOfVehicle(railway, service.engine),
    status: job ? dotted(crewText(railway, job), !hasSameStops && t("timetable-other-stops")) : "",
    saved: { rows },
    next: hasSameStops && job?.status === "working" && !job.member ? (job.stopsDone ?? 0) : undefined,
    service,
  };
}

export function rowName(railway: Railway, place: Place | undefined): string {
  if (place?.location) return locationName(railway, place.location);
  return place?.spot ? fullSpotName(railway, place.spot) : stopName(railway, place);
}

export function placeKey(place: Place | undefined): string {
  return place ? (place.location ?? place.spot ?? [place.edge, place.ess, place.around].join(" ")) : "";
}

export function mannerText({ manner }: Contents): string {
  const { repeat, reverse, every } = manner ?? {};
  return dotted(
    repeat && t("timetable-repeats"),
    every !== undefined && t("timetable-every", { minutes: every }),
    reverse === false && t("schedule-forwards"),
  );
}

/** Whether a row's time is before the one above it. That is allowed, but the train then waits for it to come round. */
export function goesBack({ rows }: Contents, index: number): boolean {
  const [time, before] = [rows[index]?.departure, rows.slice(0, index).findLast((row) => row.departure)?.departure];
  const inFull = (text: string) => `${text}:00`.slice(0, 8);
  return Boolean(time && before && inFull(time) < inFull(before));
}

/** Rejects with words for the dispatcher. */
export async function saveTable(layout: OpenLayout, { train, service }: Table, { rows, manner }: Contents) {
  if (train) {
    const stops = rows.map(({ place, dwell, departure }) => ({ ...place, dwell, departure: departure || undefined }));
    const type = scheduleOf(layout.railway, train) ? "changeSchedule" : "autopilot";
    await sendSchedule(layout, { type, train: train.id, stops, ...manner });
  } else if (service) {
    const stops = rows.map(({ place }) => place?.location ?? "");
    const times = rows.some(({ departure }) => departure) ? rows.map(({ departure }) => departure || null) : [];
    const command: Command = { type: "setService", service: { ...service, stops, times } };
    const problem = await layout.session.send(command);
    if (problem) throw new StopRefusal(explainRefusal(layout.railway, command, problem).text, problem);
  }
}
