// A dispatcher's changes to a proposal. They are kept apart from it, so that they outlast asking for it again.

import type { Service, Setup, Spot } from "../../protocol";

export interface Amendment extends Partial<Pick<Spot, "name" | "kind" | "location">> {
  leftOut?: boolean;
}

export type Part = "locations" | "spots" | "services";
/** By the id of what is changed. */
export type Amendments = Record<Part, ReadonlyMap<string, Amendment>>;

export const NO_AMENDMENTS: Amendments = { locations: new Map(), spots: new Map(), services: new Map() };

export function withAmendment(all: Amendments, part: Part, id: string, change: Amendment): Amendments {
  return { ...all, [part]: new Map(all[part]).set(id, { ...all[part].get(id), ...change }) };
}

/** The server names a service after the two ends of its run. */
const BETWEEN_ENDS = " – ";
/** As long as the server allows a name to be. */
const LONGEST_NAME = 60;

function named<Item extends { name: string }>(item: Item, name: string): Item {
  return [...name].length > LONGEST_NAME ? item : { ...item, name };
}

/** Everything that was proposed, under its new name, kind and location, whether or not it is left out. */
export function renamed(setup: Setup, amendments: Amendments): Required<Setup> {
  const change = <Item extends { id: string }>(part: Part, items: Item[] = []) =>
    items.map((item): Item => {
      const { leftOut: _, ...fields } = amendments[part].get(item.id) ?? {};
      return { ...item, ...fields };
    });
  // A name that was made from a location's, such as "Town 1 Siding 2", follows that.
  const newNames = new Map(setup.locations?.map(({ id, name }) => [name, amendments.locations.get(id)?.name ?? name]));
  const spots = setup.spots?.map((spot) => {
    const old = setup.locations?.find(({ id }) => id === spot.location)?.name;
    return old && spot.name.startsWith(`${old} `) ? named(spot, newNames.get(old) + spot.name.slice(old.length)) : spot;
  });
  const services = setup.services?.map((service) =>
    named(
      service,
      service.name
        .split(BETWEEN_ENDS)
        .map((end) => newNames.get(end) ?? end)
        .join(BETWEEN_ENDS),
    ),
  );
  return {
    locations: change("locations", setup.locations),
    spots: change("spots", spots),
    stock: setup.stock ?? [],
    trains: setup.trains ?? [],
    vehicles: setup.vehicles ?? [],
    services: change("services", services),
  };
}

/** What is to be set up. Whatever refers to something that is left out goes too. */
export function amended(setup: Setup, amendments: Amendments): Required<Setup> {
  const all = renamed(setup, amendments);
  const isOut = (part: Part, id: string | null | undefined) => Boolean(amendments[part].get(id ?? "")?.leftOut);
  const lostSpots = new Set<unknown>(
    all.spots.filter(({ id, location }) => isOut("spots", id) || isOut("locations", location)).map(({ id }) => id),
  );
  const lostVehicles = new Set(
    all.trains.filter(({ spot }) => lostSpots.has(spot)).flatMap(({ vehicles }) => vehicles.map(({ id }) => id)),
  );
  const services = all.services
    .filter(({ id, engine }) => !isOut("services", id) && !lostVehicles.has(engine))
    .flatMap((service) => withoutStops(service, (location) => isOut("locations", location)));
  const isSpare = (id: string) =>
    all.services.some(({ engine }) => engine === id) && !services.some(({ engine }) => engine === id);
  const trains = all.trains
    .filter(({ spot }) => !lostSpots.has(spot))
    .map((train) => ({
      ...train,
      vehicles: train.vehicles
        .filter(({ id }) => !isSpare(id))
        .map((vehicle) => (lostSpots.has(vehicle.waybill?.to) ? { ...vehicle, waybill: undefined } : vehicle)),
    }));
  return {
    locations: all.locations.filter(({ id }) => !isOut("locations", id)),
    spots: all.spots.filter(({ id }) => !lostSpots.has(id)),
    stock: all.stock,
    trains: trains.filter(({ vehicles }) => vehicles.length > 0),
    vehicles: all.vehicles.map((change) => (lostSpots.has(change.to) ? { ...change, to: undefined } : change)),
    services,
  };
}

/** Stops at one location that come together become one. A service that has lost all its stops is no more. */
function withoutStops(service: Service, isLost: (location: string) => boolean): Service[] {
  if (!service.stops.some(isLost)) return [service];
  const kept = service.stops
    .map((location, index) => ({ location, time: service.times?.[index] ?? null }))
    .filter(({ location }) => !isLost(location))
    .filter(({ location }, index, others) => location !== others[index + 1]?.location);
  const times = service.times?.length ? kept.map(({ time }) => time) : undefined;
  return kept.length > 0 ? [{ ...service, stops: kept.map(({ location }) => location), times }] : [];
}
