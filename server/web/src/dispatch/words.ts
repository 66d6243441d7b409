// Schedules and routes in a member's words.

import type { AutopilotState, Route, Stop } from "../protocol";
import { timeOfDay } from "../state/fast-clock";
import type { Railway } from "../state/railway";
import { edgesOf } from "../state/track-index";
import { trainName } from "../state/words";

/** An edge goes by its spot, or else by its piece. */
export function placeName({ spots, pieceNames, track }: Railway, edge: string): string {
  const spot = [...spots.values()].find(({ edges }) => edges.includes(edge));
  const piece = (track && edgesOf(track).get(edge)?.piece) ?? edge;
  return spot?.name ?? pieceNames.get(piece) ?? piece;
}

export function stopName(railway: Railway, stop: Stop | undefined): string {
  return railway.spots.get(stop?.spot ?? "")?.name ?? placeName(railway, stop?.edge ?? "");
}

export function progressInWords(railway: Railway, autopilot: AutopilotState): string {
  const { status, stops, next, detail, due, late } = autopilot;
  const stop = stopName(railway, stops[next]);
  if (status === "finished") return "Schedule finished";
  if (status === "suspended") return `Schedule suspended · next stop ${stop}`;
  if (status === "deadlocked") return `Deadlocked: ${detail}`;
  const minutesLate = Math.floor((late ?? 0) / 60);
  const parts = [
    `${status === "dwelling" ? "At" : "To"} ${stop}`,
    status === "waiting" && (detail ? `waits: ${detail}` : "waits"),
    typeof due === "number" && `due out ${timeOfDay(due)}`,
    minutesLate > 0 && `${minutesLate} min late`,
  ];
  return parts.filter(Boolean).join(" · ");
}

export function routeName(railway: Railway, { parts }: Route): string {
  return `To ${placeName(railway, parts.at(-1)?.edge ?? "")}`;
}

/** With its id, since that is how a refusal names it. */
export function routeInWords({ trains }: Railway, { id, parts, train, cancelled }: Route): string {
  const metres = Math.round(parts.reduce((sum, { from, to }) => sum + Math.abs(to - from), 0));
  const user = trains.get(train ?? "");
  const state = cancelled ? "cancelled, held for a moving train" : user ? trainName(user) : train;
  return [id, `${metres} m`, state].filter(Boolean).join(" · ");
}
