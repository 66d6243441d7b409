// Who works which job: this member, or a robot.

import type { Robot, ServiceJob, TrainState } from "../../protocol";
import { SWITCH_LIST_JOB } from "./operations";
import type { Railway } from "./railway";
import { findVehicle } from "./vehicle-index";

export function isRobot(driver: string | null | undefined): boolean {
  return driver?.startsWith("(robot") ?? false;
}

/** The unfinished job that the member holds. Of several, it is the one whose engine is in the cab. */
export function ownJob(railway: Railway, picked?: TrainState): ServiceJob | undefined {
  const jobs = railway.operations.running?.jobs ?? [];
  const own = jobs.filter(({ member, status }) => member && member === railway.me?.id && status !== "done");
  return own.find(({ engine }) => findVehicle(railway, engine)?.train === picked) ?? own[0];
}

export function isFree({ member, status }: ServiceJob): boolean {
  return !member && status !== "done";
}

/** Whether a robot has the train, unless a member has taken its throttle. `job` is missing for the switch list's. */
export function robotOn(railway: Railway, train: TrainState): { job?: ServiceJob; robot?: Robot } | undefined {
  const { operations, switchList } = railway;
  if (train.driver && !isRobot(train.driver)) return undefined;
  if (operations.robots.size > 0 && train.vehicles.some(({ powered }) => powered)) {
    for (const [id, robot] of operations.robots) {
      const job = operations.job(id);
      const engine = id === SWITCH_LIST_JOB ? switchList?.engine : job?.engine;
      if (findVehicle(railway, engine)?.train === train) return { job, robot };
    }
  }
  return train.driver ? {} : undefined;
}
