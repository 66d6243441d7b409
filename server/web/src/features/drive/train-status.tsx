// The cab's line for who drives, what is in the way, the schedule, the next signal and the speed limit.

import type { Railway } from "../../model/railway/railway";
import { drivesItself } from "../../model/railway/signalling";
import { hasEngine } from "../../model/railway/vehicles";
import { blockageText } from "../../model/words/refusals";
import { progressText } from "../../model/words/schedules";
import type { TrainState } from "../../protocol";
import { may } from "../../protocol/roles";
import { t } from "../../text/messages";
import { formatLength, formatSpeed, speedFigure } from "../../text/units";
import { Button } from "../../ui/buttons";
import { useUpdates } from "../../ui/hooks";
import { useLayout } from "../context";

export function TrainStatus({ train }: { train: TrainState }) {
  const { railway, controls, lookout } = useLayout();
  useUpdates(lookout);
  const { autopilot, blocked } = train;
  const { signal, speedLimit } = lookout;
  const drives = may(railway.me, "driver");
  const mayResume = drives && autopilot && !drivesItself(train) && autopilot.status !== "finished";
  return (
    <div class="status">
      <span class="about">
        <small role="status" class={blocked ? "warning" : ""}>
          {blocked ? blockageText(railway, blocked) : whoDrives(railway, train)}
        </small>
        {autopilot && (
          <small class={autopilot.status === "deadlocked" ? "cut-short warning" : "cut-short"}>
            {progressText(railway, autopilot)}
          </small>
        )}
      </span>
      {mayResume && (
        <Button class="go" aria-label={t("schedule-resume")} onPress={() => controls.act("resumeAutopilot")}>
          {t("resume")}
        </Button>
      )}
      {drives && railway.signalling.signals.size > 0 && (
        <span class="signal" data-aspect={signal?.aspect}>
          {signal ? t(`signal-${signal.aspect}`, { distance: formatLength(signal.distance) }) : t("signal-none")}
        </span>
      )}
      {speedLimit !== undefined && (
        <span
          role="img"
          class={speedFigure(train.speed) > speedFigure(speedLimit) ? "limit broken" : "limit"}
          aria-label={t("speed-limit-of", { speed: formatSpeed(speedLimit) })}
        >
          {speedFigure(speedLimit)}
        </span>
      )}
    </div>
  );
}

function whoDrives({ me }: Railway, train: TrainState): string {
  if (drivesItself(train)) return t(may(me, "driver") ? "driver-robot-take-over" : "driver-robot");
  if (train.driver)
    return train.driver === me?.id ? t("driver-you") : t("driver-other", { name: train.driverName ?? "" });
  if (!may(me, "driver")) return t("driver-watching");
  return t(hasEngine(train) ? "driver-none" : "driver-no-engine");
}
