// What the dispatcher's lists say of trains.

import { placeOfTrain } from "../../model/motion/train-places";
import type { Railway } from "../../model/railway/railway";
import { isStuck } from "../../model/railway/signalling";
import { hasEngine } from "../../model/railway/vehicles";
import { doingText, whereText } from "../../model/words/trains";
import type { TrainState } from "../../protocol";
import { dotted, t } from "../../text/messages";
import type { OpenLayout } from "../context";

/** A train's place and its lateness change with no event, so a list is rendered again this often. */
export const LIVE_MS = 1000;

/** Those that are stuck come first. */
export function enginesOf({ trains }: Railway): TrainState[] {
  return [...trains.values()].filter(hasEngine).sort((one, other) => Number(isStuck(other)) - Number(isStuck(one)));
}

export function whereIs({ railway, stage }: OpenLayout, train: TrainState): string | undefined {
  const where = whereText(railway, placeOfTrain(railway, train, stage.poses.get(train.id)));
  return where && t("train-now", { where });
}

export function trainSummary(layout: OpenLayout, train: TrainState): string {
  return dotted(whereIs(layout, train), hasEngine(train) && doingText(layout.railway, train));
}
