// The cab's line for who drives, what is in the way, the schedule, the next signal and the speed limit.

import { isFree, robotOn } from "../../model/railway/crews";
import type { Railway } from "../../model/railway/railway";
import { drivesItself, isStuck } from "../../model/railway/signalling";
import { hasEngine } from "../../model/railway/vehicles";
import { robotText } from "../../model/words/operations";
import { blockageText } from "../../model/words/refusals";
import { progressText } from "../../model/words/schedules";
import type { TrainState } from "../../protocol";
import { may } from "../../protocol/roles";
import { t } from "../../text/messages";
import { formatLength, formatSpeed, speedFigure } from "../../text/units";
import { Button } from "../../ui/buttons";
import { useEvery, useUpdates } from "../../ui/hooks";
import { useLayout } from "../context";
import { takeJob } from "../operations/actions";

/** Lateness grows with no event. */
const LATENESS_MS = 1000;

export function TrainStatus({ train }: { train: TrainState }) {
  const layout = useLayout();
  const { railway, controls, lookout } = layout;
  useUpdates(lookout);
  useEvery(LATENESS_MS);
  // A robot runs the line by an autopilot, which is no schedule of the train's own.
  const crew = robotOn(railway, train);
  const { autopilot, blocked }: Partial<TrainState> = crew ? {} : train;
  const job = crew?.job;
  const { signal, speedLimit } = lookout;
  const drives = may(railway.me, "driver");
  const mayResume = drives && autopilot && !drivesItself(train) && autopilot.status !== "finished";
  return (
    <div class="status">
      <span class="about">
        <small role="status" class={blocked ? "warning" : ""}>
          {blocked ? blockageText(railway, blocked) : whoDrives(railway, train)}
        </small>
        {crew && <small class="cut-short">{robotText(railway, crew.robot)}</small>}
        {autopilot && (
          <small class={isStuck(train) ? "cut-short warning" : "cut-short"}>{progressText(railway, autopilot)}</small>
        )}
      </span>
      {drives && job && isFree(job) && (
        <Button class="go" aria-label={t("job-take-it", { name: job.name })} onPress={() => takeJob(layout, job)}>
          {t("job-take")}
        </Button>
      )}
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

function whoDrives(railway: Railway, train: TrainState): string {
  const { me } = railway;
  if (robotOn(railway, train)) return t("driver-job-robot");
  if (drivesItself(train)) return t(may(me, "driver") ? "driver-robot-take-over" : "driver-robot");
  if (train.driver)
    return train.driver === me?.id ? t("driver-you") : t("driver-other", { name: train.driverName ?? "" });
  if (!may(me, "driver")) return t("driver-watching");
  return t(hasEngine(train) ? "driver-none" : "driver-no-engine");
}
