// What a vehicle looks like and is called. All of it follows from the vehicle alone, so coupling changes none of it.

import type { TrainState, VehicleState } from "../protocol";
import { choose, hashText } from "../scene/kit/noise";

interface Body {
  word: string;
  /** At which it is modelled. */
  length: number;
  liveries: readonly [string, ...string[]];
  /** Whether vehicles whose ids differ only in a last number wear one livery. */
  matched?: boolean;
}

const TABLE = {
  steam: { word: "Steam engine", length: 10, liveries: ["#1f8a4c", "#2470c2", "#b32a2a"] },
  diesel: { word: "Diesel", length: 16, liveries: ["#cc2f2a", "#1f62b0", "#1d7a58"] },
  shunter: { word: "Shunter", length: 8, liveries: ["#ee7d1c", "#2a9d8f", "#cc2f2a"] },
  railcar: { word: "Railcar", length: 18, liveries: ["#c8283a", "#188a8a"], matched: true },
  coach: { word: "Coach", length: 18, liveries: ["#a82832", "#1f5aa6", "#236b4a"], matched: true },
  boxcar: { word: "Box car", length: 12, liveries: ["#a8532f", "#d9a032", "#4f7fa8"] },
  tanker: { word: "Tanker", length: 9, liveries: ["#dfe3e6", "#f0be2c", "#3f86c6"] },
  hopper: { word: "Hopper", length: 8, liveries: ["#7d8894", "#9c4a30", "#4c7a8c"] },
  flatcar: { word: "Flat car", length: 14, liveries: ["#8c4a32", "#51606e"] },
  caboose: { word: "Caboose", length: 8, liveries: ["#d2382b", "#e0862a"] },
} satisfies Record<string, Body>;

export type BodyName = keyof typeof TABLE;
export const BODIES: Record<BodyName, Body> = TABLE;

type Described = Pick<VehicleState, "id" | "stock" | "look" | "colour" | "length" | "powered">;

/** A vehicle of no known type gets the body that needs least stretching. */
export function bodyOf({ look, stock, powered, length }: Described): BodyName {
  const wanted = look ?? stock ?? "";
  if (Object.hasOwn(BODIES, wanted)) return wanted as BodyName;
  const misfit = (name: BodyName) => Math.abs(BODIES[name].length - length);
  const candidates: BodyName[] = powered ? ["shunter", "steam", "diesel"] : ["hopper", "boxcar", "coach"];
  return candidates.reduce((best, next) => (misfit(next) < misfit(best) ? next : best));
}

/** As `#rrggbb`. */
export function liveryOf(vehicle: Described): string {
  const { liveries, matched } = BODIES[bodyOf(vehicle)];
  return vehicle.colour ?? choose(liveries, hashText(matched ? vehicle.id.replace(/\d+$/, "") : vehicle.id));
}

/** The lettering that can be read on a `#rrggbb`. */
export function inkOn(colour: string): string {
  const [red = 0, green = 0, blue = 0] = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue > 135 ? "#14201c" : "#ffffff";
}

export function vehicleName(vehicle: VehicleState): string {
  const { id, name, number } = vehicle;
  return number ? `${name ?? BODIES[bodyOf(vehicle)].word} ${number}` : (name ?? id);
}

export function hasEngine({ vehicles }: TrainState): boolean {
  return vehicles.some(({ powered }) => powered);
}

/** The vehicle that stands for a train: its first engine, if it has one. */
export function leadOf({ vehicles }: TrainState): VehicleState | undefined {
  return vehicles.find(({ powered }) => powered) ?? vehicles[0];
}

export function trainColour(train: TrainState): string {
  const lead = leadOf(train);
  return lead ? liveryOf(lead) : "#7d8894";
}
