// Pulls a train along by one of its vehicles, towards a finger.

import { dot, subtract, type Vector } from "../../geometry/vector";
import type { SendCommand } from "../../model/driving/controls";
import type { Aim, Drag } from "../../model/pointer";
import type { Railway } from "../../model/railway/railway";

const INTERVAL_MS = 100;
/** In metres. Beyond the greater, the way that the vehicle points says little about where its track leads. */
const PULL = { least: 0.3, most: 30 };
/** A train that has stood for this many intervals since it was last pulled has dropped whatever it still owed. */
const SETTLED = 5;

/** Nudges add up, and the picture lags, so each asks only for what those before it do not cover. */
export function pull(railway: Railway, order: SendCommand, aim: Aim): Drag | undefined {
  const handhold = aim.vehicle();
  const start = handhold?.locate()?.pose.body;
  const from = start && aim.ground(start[0][1]);
  if (!handhold || !from) return undefined;
  const { train, locate } = handhold;
  /** From the vehicle's middle to where it was taken hold of. */
  const grip = dot(subtract(from, start[0]), start[1]);
  let finger: Vector | undefined;
  /** How far the vehicle will have rolled when it has made every nudge so far. */
  let bound: number | undefined;
  let idle = 0;

  const tug = async () => {
    const held = locate();
    if (!held || !finger) return;
    const { body, rolled } = held.pose;
    idle = railway.trains.get(train)?.speed === 0 ? idle + 1 : 0;
    if (bound === undefined || idle > SETTLED) bound = rolled;
    const gap = dot(subtract(finger, body[0]), body[1]) - grip;
    const more = rolled + Math.min(Math.max(gap, -PULL.most), PULL.most) - bound;
    if (Math.abs(more) < PULL.least) return;
    bound += more;
    idle = 0;
    if (!(await order({ type: "deltaEss", train, deltaEss: held.inverse ? -more : more }))) clearInterval(timer);
  };
  const { throttle, driver } = railway.trains.get(train) ?? {};
  if (throttle && (!driver || driver === railway.me?.id)) void order({ type: "stop", train });
  const timer = setInterval(tug, INTERVAL_MS);
  return {
    moveTo({ ground }) {
      finger = ground(locate()?.pose.body[0][1]) ?? finger;
    },
    end() {
      clearInterval(timer);
      void tug();
    },
  };
}
