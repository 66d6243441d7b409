// The fast clock's time and rate.

import { timeOfDay } from "../model/railway/fast-clock";
import { t } from "../text/messages";
import { formatNumber } from "../text/units";
import { useEvery } from "../ui/hooks";
import { useLayout } from "./context";

const CLOCK_EVERY_MS = 200;

export function ClockFace() {
  const { railway } = useLayout();
  useEvery(CLOCK_EVERY_MS);
  const { seconds, rate } = railway.signalling.clock;
  if (seconds === undefined) return null;
  return (
    <div class="fast-clock" role="timer" aria-label={t("fast-clock")}>
      <b>{timeOfDay(seconds)}</b>{" "}
      <small>{rate && !railway.paused ? `×${formatNumber(rate, 1)}` : t("clock-stopped")}</small>
    </div>
  );
}
