// Puts a new train on the track.

import { negate } from "../../geometry/vector";
import { freeName, randomId } from "../../model/ids";
import type { Tool } from "../../model/pointer";
import { trainName } from "../../model/words/names";
import type { Stock, Train } from "../../protocol";
import { t } from "../../text/messages";
import type { OpenLayout } from "../context";

/** What a train is made up from. */
export type VehicleKind = Pick<Stock, "id" | "powered" | "number">;
export type TrainPosition = Pick<Train, "edge" | "spot" | "around" | "isAtoB">;

export function behind(engine: string, ...wagons: string[]): VehicleKind[] {
  return [engine, ...wagons].map((id, index) => ({ id, powered: index === 0 }));
}

/** Numbers the name if it is taken, and the wagons so that a switch list can tell them apart. Picks the new train. */
export async function placeTrain(
  { session, railway, controls }: OpenLayout,
  wanted: string,
  consist: VehicleKind[],
  position: TrainPosition,
) {
  const trains = [...railway.trains.values()];
  const stem = wanted || (consist.some(({ powered }) => powered) ? t("train-special") : undefined);
  const name = stem && freeName(stem, new Set(trains.map((train) => trainName(railway, train))));
  const numbers = new Set([...trains.flatMap(({ vehicles }) => vehicles), ...consist].map(({ number }) => number));
  let last = 0;
  const freeNumber = () => {
    do last++;
    while (numbers.has(String(last)));
    return String(last);
  };
  const id = randomId("train");
  const vehicles = consist.map(({ id: stock, powered, number }, index) => ({
    id: `${id}-${index + 1}`,
    stock,
    number: powered || number ? undefined : freeNumber(),
  }));
  const placed = await session.order({ type: "placeTrain", train: { id, name, vehicles, ...position } });
  if (placed) controls.pick(id);
  return placed;
}

export function placingTrain(put: (position: TrainPosition) => Promise<boolean>): Tool {
  let isAtoB = true;
  const turnRound = async () => {
    isAtoB = !isAtoB;
    return false;
  };
  return {
    get prompt() {
      return t(isAtoB ? "prompt-train" : "prompt-train-turned");
    },
    find(aim) {
      const place = aim.track();
      if (!place) return undefined;
      const { edge, ess, position, along } = place;
      return { position, arrow: isAtoB ? along : negate(along), use: () => put({ edge, around: ess, isAtoB }) };
    },
    options: { "option-turn-round": turnRound, "option-anywhere": () => put({}) },
  };
}
