// Schedules, routes, jobs and drivers in a member's words.

import type { AutopilotState, CarState, Route, Stop } from "../../protocol";
import { dotted, t } from "../../text/messages";
import { formatLength } from "../../text/units";
import { timeOfDay } from "../railway/fast-clock";
import type { Railway } from "../railway/railway";
import { obstacleName } from "./names";
import { edgeName } from "./places";

export function stopName(railway: Railway, stop: Stop | undefined): string {
  return railway.spots.get(stop?.spot ?? "")?.name ?? edgeName(railway, stop?.edge ?? "");
}

export function progressText(railway: Railway, { status, stops, next, waitsFor, due, late }: AutopilotState): string {
  if (status === "finished") return t("schedule-finished");
  const [stop, other] = [stopName(railway, stops[next]), obstacleName(railway, waitsFor)];
  if (status === "suspended") return t("schedule-suspended", { stop });
  if (status === "deadlocked") return other ? t("schedule-deadlocked-by", { other }) : t("schedule-deadlocked");
  const minutes = Math.floor((late ?? 0) / 60);
  return dotted(
    t(status === "dwelling" ? "schedule-at" : "schedule-to", { stop }),
    status === "waiting" && (other ? t("schedule-waits-for", { other }) : t("schedule-waits")),
    typeof due === "number" && t("schedule-due", { time: timeOfDay(due) }),
    minutes > 0 && t("schedule-late", { minutes }),
  );
}

export function routeName(railway: Railway, { parts }: Route): string {
  return t("schedule-to", { stop: edgeName(railway, parts.at(-1)?.edge ?? "") });
}

export function routeText(railway: Railway, { parts, train, cancelled }: Route): string {
  const length = parts.reduce((sum, { from, to }) => sum + Math.abs(to - from), 0);
  return dotted(formatLength(length), cancelled ? t("route-held") : obstacleName(railway, train));
}

/** Who drives it, and its laps. */
export function carText({ me }: Railway, { driver, driverName, selfDriving, road, laps }: CarState): string {
  const member = driver === me?.id ? t("driver-you") : t("driver-other", { name: driverName ?? "" });
  return dotted(
    driver ? member : t(selfDriving ? "car-self-driving" : "car-parked"),
    road && t("laps", { count: laps }),
  );
}
