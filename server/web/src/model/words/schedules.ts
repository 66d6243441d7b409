// Schedules, routes, jobs and drivers in a member's words.

import type { AutopilotState, CarState, QueuedRoute, Route, Stop, TrackPoint } from "../../protocol";
import { dotted, t } from "../../text/messages";
import { formatLength } from "../../text/units";
import { DAY_S, timeOfDay } from "../railway/fast-clock";
import { lateNow } from "../railway/lateness";
import type { Railway } from "../railway/railway";
import { spotOn } from "./landmarks";
import { obstacleName } from "./names";
import { fullSpotName } from "./operations";
import { edgeName } from "./places";

export function stopName(railway: Railway, stop: Stop | undefined): string {
  return railway.spots.get(stop?.spot ?? "")?.name ?? edgeName(railway, stop?.edge ?? "");
}

/** A spot comes with its location, since it may be far off. */
export function pointName(railway: Railway, { spot, edge = "" }: TrackPoint): string {
  const id = spot ?? spotOn(railway, edge)?.id;
  return id ? fullSpotName(railway, id) : edgeName(railway, edge);
}

/** A reading of the fast clock, as "08:00", or with its day if that is still to come. */
export function dueText({ signalling }: Railway, due: number): string {
  const days = Math.floor(due / DAY_S) - Math.floor((signalling.clock.seconds ?? due) / DAY_S);
  return days > 0 ? t("time-later-day", { days, time: timeOfDay(due) }) : timeOfDay(due);
}

export function minutesLate({ signalling }: Railway, autopilot: AutopilotState): number {
  return autopilot.status === "finished" ? 0 : Math.floor(lateNow(autopilot, signalling.clock.seconds) / 60);
}

export function progressText(railway: Railway, autopilot: AutopilotState): string {
  const minutes = minutesLate(railway, autopilot);
  return dotted(statusText(railway, autopilot), minutes > 0 && t("schedule-late", { minutes }));
}

function statusText(railway: Railway, { status, stops, next, waitsFor, due }: AutopilotState): string {
  if (status === "finished") return t("schedule-finished");
  const [stop, other] = [stopName(railway, stops[next]), obstacleName(railway, waitsFor)];
  if (status === "suspended") return t("schedule-suspended", { stop });
  if (status === "deadlocked") return other ? t("schedule-deadlocked-by", { other }) : t("schedule-deadlocked");
  return dotted(
    t(status === "dwelling" ? "schedule-at" : "schedule-to", { stop }),
    status === "waiting" && (other ? t("schedule-waits-for", { other }) : t("schedule-waits")),
    typeof due === "number" && t("schedule-due", { time: dueText(railway, due) }),
  );
}

export function routeName(railway: Railway, { parts }: Route): string {
  return t("schedule-to", { stop: edgeName(railway, parts.at(-1)?.edge ?? "") });
}

export function routeText(railway: Railway, { parts, train, cancelled }: Route): string {
  const length = parts.reduce((sum, { from, to }) => sum + Math.abs(to - from), 0);
  return dotted(formatLength(length), cancelled ? t("route-held") : obstacleName(railway, train));
}

export function queuedRouteText(railway: Railway, { train, waitsFor }: QueuedRoute): string {
  const other = obstacleName(railway, waitsFor);
  return dotted(t("route-queued"), obstacleName(railway, train), other && t("schedule-waits-for", { other }));
}

/** Who drives it, and its laps. */
export function carText({ me }: Railway, { driver, driverName, selfDriving, road, laps }: CarState): string {
  const member = driver === me?.id ? t("driver-you") : t("driver-other", { name: driverName ?? "" });
  return dotted(
    driver ? member : t(selfDriving ? "car-self-driving" : "car-parked"),
    road && t("laps", { count: laps }),
  );
}
