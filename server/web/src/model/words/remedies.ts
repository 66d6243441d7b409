// What would free trains that are stuck, in words and as a command.

import type { Command, Remedy } from "../../protocol";
import { t } from "../../text/messages";
import { formatList } from "../../text/units";
import { robotOn } from "../railway/crews";
import type { Railway } from "../railway/railway";
import { hasEngine } from "../railway/vehicles";
import { obstacleName } from "./names";
import { pointName, routeName } from "./schedules";

/** Each once, though every train that is stuck proposes it. */
export function remediesOf({ trains }: Railway): Remedy[] {
  const found = new Map<string, Remedy>();
  for (const { autopilot } of trains.values()) {
    const remedy = autopilot?.remedy;
    if (!remedy) continue;
    const key = `${remedy.kind} ${remedy.subject}`;
    found.set(key, { ...remedy, trains: [...new Set([...(found.get(key)?.trains ?? []), ...remedy.trains])] });
  }
  return [...found.values()];
}

export function stuckText(railway: Railway, { trains }: Remedy): string {
  const names = trains.map((id) => obstacleName(railway, id) ?? t("another-train"));
  return t("remedy-stuck", { trains: formatList(names), count: names.length });
}

export function remedyText(railway: Railway, { kind, subject, to }: Remedy): string {
  const route = kind === "cancelRoute" && railway.signalling.routes.get(subject);
  const name = route ? routeName(railway, route) : (obstacleName(railway, subject) ?? t("another-train"));
  if (kind === "moveTrain" && to) return t("remedy-moveTrain-to", { name, place: pointName(railway, to) });
  return t(`remedy-${kind}`, { name });
}

/** There is none for wagons that need an engine, or for a robot's train, whose schedule is its own. */
export function remedyCommand(railway: Railway, { kind, subject, to }: Remedy): Command | undefined {
  if (kind === "unlockSwitch") return { type: "lockSwitch", switch: subject, locked: false };
  if (kind === "cancelRoute") return { type: "cancelRoute", route: subject };
  if (kind === "cancelOrder") return { type: "cancelOrder", train: subject };
  if (kind === "removeTrain") return { type: "removeTrain", train: subject };
  const train = railway.trains.get(subject);
  if (!train || !hasEngine(train) || robotOn(railway, train)) return undefined;
  if (kind === "moveTrain") {
    const stop = to?.spot ? { spot: to.spot } : { edge: to?.edge, ess: to?.ess };
    return to ? { type: "autopilot", train: subject, stops: [stop], reverse: true } : undefined;
  }
  if (!train.autopilot) return undefined;
  const { stops, repeat, every } = train.autopilot;
  return { type: "autopilot", train: subject, stops, repeat, every, reverse: true };
}
