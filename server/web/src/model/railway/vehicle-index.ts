// Finds a vehicle by its id. A manifest asks for hundreds at a time, among thousands.

import type { TrainState, VehicleState } from "../../protocol";
import type { Railway } from "./railway";

type Index = Map<string, { train: TrainState; vehicle: VehicleState }>;

const indexes = new WeakMap<Railway, { version: number; index: Index }>();

/** Of a large layout, only those in the area are found. */
export function findVehicle(railway: Railway, id: string | null | undefined) {
  let known = indexes.get(railway);
  if (known?.version !== railway.trainsVersion) {
    const index: Index = new Map();
    for (const train of railway.trains.values()) {
      for (const vehicle of train.vehicles) index.set(vehicle.id, { train, vehicle });
    }
    known = { version: railway.trainsVersion, index };
    indexes.set(railway, known);
  }
  return known.index.get(id ?? "");
}
