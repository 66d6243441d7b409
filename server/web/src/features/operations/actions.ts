// What several panels do with jobs and vehicles.

import { findVehicle } from "../../model/railway/vehicle-index";
import { nameOfVehicle } from "../../model/words/operations";
import type { ServiceJob } from "../../protocol";
import type { OpenLayout } from "../context";

/** Looks at a vehicle, even one outside the area. Resolves to the id of its train. */
export async function showVehicle({ railway, stage, api }: OpenLayout, id: string): Promise<string | undefined> {
  const name = nameOfVehicle(railway, id);
  const near = findVehicle(railway, id)?.train;
  if (near) {
    stage.pointOut(stage.positionOfVehicle(near, id), name);
    return near.id;
  }
  const objId = (await api.call("GET /layouts/{id}/vehicles")).find((record) => record.id === id)?.train;
  if (objId) stage.pointOut(railway.placeOf(await api.call("GET /layouts/{id}/trains/{objId}", { objId })), name);
  return objId;
}

/** Puts the member in the cab of an engine, and in sight of it. */
export async function goToEngine(layout: OpenLayout, engine: string): Promise<void> {
  const { railway, controls, carControls, stage } = layout;
  const near = findVehicle(railway, engine)?.train.id;
  const follows = near !== undefined && stage.view.value !== "map";
  const train = follows ? near : await showVehicle(layout, engine);
  if (train === undefined) return;
  carControls.pick(undefined);
  controls.pickWhenSeen(train);
  if (follows && stage.view.value === "orbit") stage.show("follow");
}

/** Resolves to whether the job is now the member's. */
export async function takeJob(layout: OpenLayout, { id, engine }: ServiceJob): Promise<boolean> {
  if (!(await layout.session.order({ type: "takeJob", job: id }))) return false;
  await goToEngine(layout, engine);
  return true;
}
