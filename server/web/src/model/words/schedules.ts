// Schedules, routes, jobs and drivers in a member's words.

import type { AutopilotState, CarState, QueuedRoute, Route, Stop, TrackPoint } from "../../protocol";
import { dotted, t } from "../../text/messages";
import { formatLength } from "../../text/units";
import { DAY_S, timeOfDay } from "../railway/fast-clock";
import { lateNow } from "../railway/lateness";
import type { Railway } from "../railway/railway";
import { spotOn } from "./landmarks";
import { obstacleName } from "./names";
import { hindranceName, routeEndName } from "./obstacles";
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

/** `isPlaced` is for a text that follows one which says where the train is. */
export function progressText(railway: Railway, autopilot: AutopilotState, isPlaced = false): string {
  const minutes = minutesLate(railway, autopilot);
  return dotted(statusText(railway, autopilot, isPlaced), minutes > 0 && t("schedule-late", { minutes }));
}

function statusText(
  railway: Railway,
  { status, stops, next, waitsFor, due }: AutopilotState,
  isPlaced: boolean,
): string {
  if (status === "finished") return t("schedule-finished");
  const [stop, other] = [stopName(railway, stops[next]), hindranceName(railway, waitsFor)];
  if (status === "suspended") return t("schedule-suspended", { stop });
  if (status === "deadlocked") return other ? t("schedule-deadlocked-by", { other }) : t("schedule-deadlocked");
  const dwelling = isPlaced ? "schedule-calling" : "schedule-at";
  return dotted(
    t(status === "dwelling" ? dwelling : "schedule-to", { stop }),
    status === "waiting" && (other ? t("schedule-waits-for", { other }) : t("schedule-waits")),
    typeof due === "number" && t("schedule-due", { time: dueText(railway, due) }),
  );
}

export function routeName(railway: Railway, route: Route | QueuedRoute): string {
  const stop = "parts" in route ? routeEndName(railway, route) : pointName(railway, route.to);
  const train = obstacleName(railway, route.train);
  return train ? t("route-title", { train, stop }) : t("schedule-to", { stop });
}

export function routeText({ parts, cancelled }: Route): string {
  const length = parts.reduce((sum, { from, to }) => sum + Math.abs(to - from), 0);
  return dotted(formatLength(length), cancelled && t("route-held"));
}

export function queuedRouteText(railway: Railway, { waitsFor }: QueuedRoute): string {
  const other = hindranceName(railway, waitsFor);
  return dotted(t("route-queued"), other && t("schedule-waits-for", { other }));
}

/** Who drives it, and its laps. */
export function carText({ me }: Railway, { driver, driverName, selfDriving, road, laps }: CarState): string {
  const member = driver === me?.id ? t("driver-you") : t("driver-other", { name: driverName ?? "" });
  return dotted(
    driver ? member : t(selfDriving ? "car-self-driving" : "car-parked"),
    road && t("laps", { count: laps }),
  );
}
