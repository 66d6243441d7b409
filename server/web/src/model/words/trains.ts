// Where a train is and what it is doing, for a dispatcher.

import type { TrainState } from "../../protocol";
import { dotted, t } from "../../text/messages";
import type { TrainPlace } from "../motion/train-places";
import { robotOn } from "../railway/crews";
import type { Railway } from "../railway/railway";
import { spotOn, stretchText } from "./landmarks";
import { fullSpotName, robotText } from "./operations";
import { progressText } from "./schedules";

/** On a spot, or else between the places that it is coming from and going to. */
export function whereText(railway: Railway, place: TrainPlace | undefined): string | undefined {
  if (!place) return undefined;
  const { parts, front, rear, isBacking } = place;
  const longestFirst = parts.toSorted((one, other) => Math.abs(other.to - other.from) - Math.abs(one.to - one.from));
  const spot = longestFirst.map(({ edge }) => spotOn(railway, edge)).find(Boolean);
  if (spot) return t("place-at", { name: fullSpotName(railway, spot.id) });
  return isBacking ? stretchText(railway, front, rear) : stretchText(railway, rear, front);
}

/** It follows `whereText`, and does not repeat the place. */
export function doingText(railway: Railway, train: TrainState): string {
  const [{ autopilot, driverName }, crew] = [train, robotOn(railway, train)];
  if (crew) return t("job-robot", { doing: robotText(railway, crew.robot) });
  const text = dotted(
    driverName && t("driver-other", { name: driverName }),
    autopilot && progressText(railway, autopilot, true),
  );
  return text || t("schedule-none");
}
