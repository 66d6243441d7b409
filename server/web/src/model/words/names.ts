// What things are called. Whatever has no name of its own gets a word and a number, and never its id.

import type { CarState, Member, RoadGraph, Spot, Stock, Track, TrainState, VehicleState } from "../../protocol";
import { pieceOf } from "../../protocol/obj-id";
import { t } from "../../text/messages";
import { lookOf } from "../railway/cars";
import { robotOn } from "../railway/crews";
import { changesTrains, type Railway } from "../railway/railway";
import { sidesOf } from "../railway/switch-states";
import { bodyOf, hasEngine, leadOf } from "../railway/vehicles";

export function vehicleName(vehicle: VehicleState): string {
  if (vehicle.mark && vehicle.number) return `${vehicle.mark} ${vehicle.number}`;
  const name = vehicle.name ?? t(`body-${bodyOf(vehicle)}`);
  return vehicle.number ? `${name} ${vehicle.number}` : name;
}

export function stockName(stock: Stock): string {
  const name = stock.builtIn ? t(`body-${bodyOf({ ...stock, stock: stock.id })}`) : stock.description;
  return stock.number ? `${name} ${stock.number}` : name;
}

/** An unnamed train goes by its engine, and a cut of wagons by its first. Those that come out alike are numbered. */
export function trainName(railway: Railway, train: TrainState): string {
  if (train.name) return train.name;
  const [name, number] = [describe(train), numbersOfAlike(railway).get(train.id)];
  return number ? `${name} (${number})` : name;
}

/** A robot has no name of its own. */
export function driverName(railway: Railway, train: TrainState): string | undefined {
  return robotOn(railway, train) ? t("robot") : (train.driverName ?? undefined);
}

function describe(train: TrainState): string {
  const [lead, more] = [leadOf(train), train.vehicles.length - 1];
  const first = lead ? vehicleName(lead) : "";
  return hasEngine(train) || more === 0 ? first : t("cut-name", { first, more });
}

const alike = new WeakMap<Railway, Map<string, number> | undefined>();

function numbersOfAlike(railway: Railway): Map<string, number> {
  if (!alike.has(railway)) railway.subscribe((change) => changesTrains(change) && alike.set(railway, undefined));
  let numbers = alike.get(railway);
  if (!numbers) {
    const groups = new Map<string, string[]>();
    for (const train of railway.trains.values()) {
      if (train.name) continue;
      const name = describe(train);
      groups.get(name)?.push(train.id) ?? groups.set(name, [train.id]);
    }
    const shared = [...groups.values()].filter((ids) => ids.length > 1);
    numbers = new Map(shared.flatMap((ids) => ids.sort().map((id, index) => [id, index + 1] as const)));
  }
  alike.set(railway, numbers);
  return numbers;
}

export const carName = (car: CarState): string => car.name ?? t(`car-${lookOf(car)}`);

export const roadName = (road: RoadGraph | undefined): string => road?.name ?? t("road");

/** Of a switch, or of its piece. */
export function turnoutName({ pieceNames, track }: Railway, objId: string): string {
  const piece = pieceOf(objId);
  const { number, turntable } = (track && turnoutsOf(track).get(piece)) ?? {};
  if (pieceNames.has(piece) || !number) return pieceNames.get(piece) ?? t("some-turnout");
  return t(turntable ? "turntable-number" : "turnout-number", { number: `${number}` });
}

const numbered = new WeakMap<Track, Map<string, { number: number; turntable?: boolean }>>();

/** By piece. One keeps the number in its id, which is its plan's own and outlasts edits, unless another has it. */
function turnoutsOf(track: Track) {
  let turnouts = numbered.get(track);
  if (turnouts) return turnouts;
  turnouts = new Map();
  const taken = new Set<number>();
  for (const { piece, turntable } of track.switches) {
    const number = Number(piece.match(/^\D*(\d{1,5})$/)?.[1]);
    if (number && !taken.has(number)) turnouts.set(piece, { number, turntable });
    taken.add(number);
  }
  let number = 0;
  for (const { piece, turntable } of track.switches) {
    if (turnouts.has(piece)) continue;
    do number++;
    while (taken.has(number));
    turnouts.set(piece, { number, turntable });
  }
  numbered.set(track, turnouts);
  return turnouts;
}

/** A plan's own names for a switch's states, such as "P0", say nothing about the way. */
export function stateName({ track }: Railway, objId: string, state: number): string {
  const side = track && sidesOf(track).get(objId)?.[state];
  return side ? t(`side-${side}`) : t("switch-position", { number: state + 1 });
}

/** Of the train, car or switch with that id, if this page knows it. */
export function obstacleName(railway: Railway, id: string | null | undefined): string | undefined {
  if (!id) return undefined;
  const [train, car] = [railway.trains.get(id), railway.traffic.cars.get(id)];
  if (train) return trainName(railway, train);
  if (car) return carName(car);
  return railway.switches.has(id) ? turnoutName(railway, id) : undefined;
}

/** Names may look alike, or be the same, so owners see a mark that the server has made. */
export function memberMark(id: string): string {
  return `#${id.slice(0, 6)}`;
}

/** The server has English names for those whom every layout has. */
export function memberName({ id, name }: Pick<Member, "id" | "name">): string {
  return id === "admin" || id === "keeper" || id === "visitor" ? t(`member-${id}`) : name;
}

export function markedName(member: Pick<Member, "id" | "name">): string {
  // The isolate keeps a name's own direction from moving the mark.
  return `\u2068${memberName(member)}\u2069 ${memberMark(member.id)}`;
}

export const SPOT_KINDS = ["industry", "yard", "platform", "interchange", "staging"] as const;

export function spotKindName({ kind = "industry" }: Pick<Spot, "kind">): string {
  return t(`spot-${SPOT_KINDS.find((it) => it === kind) ?? "yard"}`);
}
