// What a vehicle looks like. All of it follows from the vehicle alone, so coupling changes none of it.

import { choose, hashText } from "../../geometry/noise";
import type { TrainState, VehicleState } from "../../protocol";

interface Body {
  /** At which it is modelled. */
  length: number;
  liveries: readonly [string, ...string[]];
  /** Whether vehicles whose ids differ only in a last number wear one livery. */
  matched?: boolean;
}

const TABLE = {
  steam: { length: 10, liveries: ["#1f8a4c", "#2470c2", "#b32a2a"] },
  diesel: { length: 16, liveries: ["#cc2f2a", "#1f62b0", "#1d7a58"] },
  shunter: { length: 8, liveries: ["#ee7d1c", "#2a9d8f", "#cc2f2a"] },
  railcar: { length: 18, liveries: ["#c8283a", "#188a8a"], matched: true },
  coach: { length: 18, liveries: ["#a82832", "#1f5aa6", "#236b4a"], matched: true },
  boxcar: { length: 12, liveries: ["#a8532f", "#d9a032", "#4f7fa8"] },
  tanker: { length: 9, liveries: ["#dfe3e6", "#f0be2c", "#3f86c6"] },
  hopper: { length: 8, liveries: ["#7d8894", "#9c4a30", "#4c7a8c"] },
  flatcar: { length: 14, liveries: ["#8c4a32", "#51606e"] },
  caboose: { length: 8, liveries: ["#d2382b", "#e0862a"] },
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
