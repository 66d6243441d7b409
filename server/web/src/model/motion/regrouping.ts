// Carries vehicles' motion over from the trains that they were in to those that they are in now. The picture runs a
// little in the past, so starting the new trains where the server has them would make them jump.

import type { Placement } from "../../geometry/placement";
import { negate } from "../../geometry/vector";
import type { TrainState } from "../../protocol";
import { axlesUnderBodies } from "./pose";
import { type Snapshot, Timeline } from "./timeline";

export interface Mover {
  train: TrainState;
  timeline: Timeline;
  /** How far each vehicle had rolled, towards its own front, when the timeline began. */
  rolledBefore: number[];
  /** What its pose was last made from. */
  posed?: Placement[];
}

/** One vehicle at one tick, all measured towards its own front. */
interface Moment {
  axles: Placement[];
  speed: number;
  rolled: number;
  turn: number;
}

export function freshMover(train: TrainState, tickRate: number): Mover {
  const stance = { axles: axlesUnderBodies(train.vehicles), turns: train.vehicles.map(({ turn = 0 }) => turn) };
  return { train, timeline: new Timeline(stance, tickRate), rolledBefore: [] };
}

/** Uses up the timelines of `former`, from the tick on show onwards. */
export function regroup(former: Mover[], trains: TrainState[], shown: number, tickRate: number): Mover[] {
  const coming = former.flatMap(({ timeline }) => timeline.comingTicks).filter((tick) => tick > shown);
  const ticks = [shown, ...new Set(coming.sort((one, other) => one - other))];
  const moments = ticks.map((tick) => new Map(former.flatMap((mover) => momentsOf(mover, tick))));

  return trains.map((train) => {
    const { vehicles } = train;
    const [first] = vehicles;
    if (!first || !vehicles.every(({ id }) => moments[0]?.has(id))) return freshMover(train, tickRate);
    const rolledBefore = vehicles.map(({ id }) => moments[0]?.get(id)?.rolled ?? 0);
    const way = first.inverse ? -1 : 1;
    const snapshots = moments.map((moment, index): Snapshot => {
      const { speed = 0, rolled = 0 } = moment.get(first.id) ?? {};
      return {
        tick: ticks[index] ?? shown,
        speed: index === ticks.length - 1 ? train.speed : way * speed,
        rolled: way * (rolled - (rolledBefore[0] ?? 0)),
        axles: vehicles.flatMap(({ id, inverse }) => turned(moment.get(id)?.axles ?? [], inverse)),
        turns: vehicles.map(({ id }) => moment.get(id)?.turn ?? 0),
      };
    });
    return { train, timeline: Timeline.through(snapshots, tickRate), rolledBefore };
  });
}

function momentsOf({ train, timeline, rolledBefore }: Mover, tick: number): [string, Moment][] {
  const { axles, turns, speed, rolled } = timeline.at(tick);
  let next = 0;
  return train.vehicles.map(({ id, inverse, wheelsets }, index) => {
    const own = axles.slice(next, next + wheelsets.length);
    next += own.length;
    const way = inverse ? -1 : 1;
    const [before, turn] = [rolledBefore[index] ?? 0, turns[index] ?? 0];
    return [id, { axles: turned(own, inverse), speed: way * speed, rolled: way * rolled + before, turn }];
  });
}

function turned(axles: Placement[], round: boolean): Placement[] {
  return round ? axles.map((axle) => ({ ...axle, forward: negate(axle.forward) })).reverse() : axles;
}
