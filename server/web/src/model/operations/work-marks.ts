// What the scene and the map mark of a member's work: the switch list's wagons, and the next cars of a manifest.

import type { Spot, TrainState } from "../../protocol";
import { ownJob } from "../railway/crews";
import { nextCall, spotOf } from "../railway/manifest";
import type { Railway } from "../railway/railway";

export interface WorkMarks {
  /** By the vehicle's id. `spot` is where it goes. */
  vehicles: Map<string, { spot?: string | null; done?: boolean }>;
  spots: Spot[];
}

export function workMarks(railway: Railway, picked: TrainState | undefined): WorkMarks {
  const vehicles: WorkMarks["vehicles"] = new Map(railway.switchList?.jobs.map((job) => [job.vehicle, job]));
  const job = ownJob(railway, picked);
  const lines = (job && nextCall(job)?.lines) ?? [];
  for (const { move } of lines) vehicles.set(move.vehicle, { spot: move.to });
  return { vehicles, spots: [...new Set(lines.map(spotOf))].flatMap((id) => railway.spots.get(id ?? "") ?? []) };
}
