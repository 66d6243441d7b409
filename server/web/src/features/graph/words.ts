// The train graph's places, trains and events in a member's words.

import { timeOfDay } from "../../model/railway/fast-clock";
import type { Railway } from "../../model/railway/railway";
import { trainColour } from "../../model/railway/vehicles";
import { trainName, turnoutName } from "../../model/words/names";
import { locationName, spotName } from "../../model/words/operations";
import { edgeName } from "../../model/words/places";
import type { GraphEvent, GraphPlace, TrainGraph } from "../../protocol";
import { pieceOf } from "../../protocol/obj-id";
import { dotted, isMessage, t } from "../../text/messages";
import { type Ground, shadeOn } from "./shades";

/** In metres: a train that waits outside a place is still said to be there. */
const AT = 60;
const GONE_COLOUR = "#999999";
/** They hold the places of two names in a sentence. Unicode keeps them out of real text. */
const [TRAIN, OTHER] = ["\ufdd0", "\ufdd1"];

export interface Names {
  /** In the order of the graph's. */
  places: string[];
  train(id: string | null | undefined): string;
  /** A train's name, and then its service if it has just one. */
  inFull(id: string): string;
  /** A shade of the colour that the train has everywhere else. */
  colour(id: string): string;
  /** Of the location that a late service leaves. Locations may overlap, and it may set off from a siding beyond. */
  origin(event: GraphEvent): string | undefined;
}

export function namesIn(railway: Railway, graph: TrainGraph, ground: Ground = "screen"): Names {
  const place = ({ location, spot, edge, junction }: GraphPlace) => {
    if (location) return locationName(railway, location);
    if (spot) return spotName(railway, spot);
    return junction ? turnoutName(railway, pieceOf(edge)) : edgeName(railway, edge);
  };
  const serviceOf = (id: string | null | undefined) => {
    const services = graph.trains.find((it) => it.id === id)?.services;
    return services?.length === 1 ? railway.operations.services.get(services[0] ?? "")?.name : undefined;
  };
  const train = (id: string | null | undefined) => {
    const state = railway.trains.get(id ?? "");
    return state ? trainName(railway, state) : (serviceOf(id) ?? t("gone-train"));
  };
  const inFull = (id: string) => dotted(train(id), serviceOf(id) !== train(id) && serviceOf(id));
  const colour = (id: string) => {
    const state = railway.trains.get(id);
    return shadeOn(ground, state ? trainColour(state) : GONE_COLOUR);
  };
  const origin = ({ kind, train, due }: GraphEvent) => {
    const departures = kind === "late" ? graph.trains.find(({ id }) => id === train)?.departures : undefined;
    const departure = departures?.find((it) => it.due === due);
    const stop = departure && railway.operations.job(departure.service)?.stops[departure.stop];
    return stop && locationName(railway, stop.location);
  };
  return { places: graph.places.map(place), train, inFull, colour, origin };
}

export function isConflict({ kind }: GraphEvent): boolean {
  return kind !== "meet" && kind !== "overtaking";
}

/** As "at Ashby" or "between Ashby and Brill". */
function whereText({ places, lines }: TrainGraph, names: Names, event: GraphEvent): string {
  const [{ line, distance }, origin] = [event, names.origin(event)];
  if (origin) return t("graph-at", { name: origin });
  const along = places
    .map((place, index) => ({ ...place, name: names.places[index] ?? "" }))
    .filter((place) => place.line === line);
  const gap = ({ from, to }: GraphPlace) => Math.max(from - distance, distance - to, 0);
  const nearest = along.toSorted((one, other) => gap(one) - gap(other))[0];
  if (!nearest) return t("graph-on-the-line");
  if (gap(nearest) <= AT) return t("graph-at", { name: nearest.name });
  const isRing = lines[line]?.ring;
  const before = along.findLast((place) => place.distance < distance) ?? (isRing ? along.at(-1) : undefined);
  const after = along.find((place) => place.distance > distance) ?? (isRing ? along[0] : undefined);
  if (!before || !after || before === after) return t("place-near", { name: nearest.name });
  return t("graph-between", { one: before.name, other: after.name });
}

/** A sentence in parts, of which some are the names of trains. */
export function eventWords(graph: TrainGraph, names: Names, event: GraphEvent): { text: string; train?: string }[] {
  const { kind, train, other, time, until, due } = event;
  const id = `graph-event-${kind}`;
  let text = t(isMessage(id) ? id : "graph-event-other", {
    train: TRAIN,
    other: other ? OTHER : t("graph-clear-way"),
    where: whereText(graph, names, event),
    minutes: Math.floor((time - (due ?? time)) / 60),
  });
  if (kind === "held") {
    text = t(typeof until === "number" ? "graph-until" : "graph-no-end", {
      text,
      time: timeOfDay(until ?? graph.until),
    });
  }
  return text.split(new RegExp(`(${TRAIN}|${OTHER})`)).map((part) => {
    const meant = part === TRAIN ? train : part === OTHER && other;
    return meant ? { text: names.train(meant), train: meant } : { text: part };
  });
}
