// Sends a schedule that a dispatcher has written, and says at which stop a refusal arose.

import { positionOnTrack } from "../../model/words/places";
import { explainRefusal } from "../../model/words/refusals";
import type { AutopilotState, Command, Problem, Stop } from "../../protocol";
import { t } from "../../text/messages";
import type { OpenLayout } from "../context";

export const USUAL_DWELL_S = 10;

type ScheduleCommand = Extract<Command, { type: "autopilot" | "changeSchedule" }>;

/** Its message is fit to show. */
export class StopRefusal extends Error {
  /** Of the stop that is at fault, if one is. */
  readonly index: number | undefined;

  constructor(text: string, { path }: Pick<Problem, "path">) {
    const found = path?.match(/(?:stops|times)\D+(\d+)/)?.[1];
    super(found ? `${t("stop-number", { number: Number(found) + 1 })}: ${text}` : text);
    this.index = found ? Number(found) : undefined;
  }
}

export function stopsOf(autopilot: AutopilotState | null | undefined): Stop[] {
  return (autopilot?.stops ?? []).map(({ edge, spot, ess, around, dwell, departure }) => ({
    edge,
    spot,
    ess,
    around,
    dwell,
    departure,
  }));
}

export async function sendSchedule({ session, railway, pointer }: OpenLayout, command: ScheduleCommand): Promise<void> {
  if (command.stops.length === 0) throw new Error(t("schedule-needs-stop"));
  const problem = await session.send(command);
  if (!problem) return;
  // Both commands are refused for the same reasons.
  const refusal = new StopRefusal(explainRefusal(railway, { ...command, type: "autopilot" }, problem).text, problem);
  const index = refusal.index ?? -1;
  const position = positionOnTrack(railway, command.stops[index]?.edge ?? "");
  if (position) pointer.mark({ position, text: t("stop-number", { number: index + 1 }) });
  throw refusal;
}
