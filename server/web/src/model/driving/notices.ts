// Tells a member what others have done to them and to their trains.

import type { Command, Role, TrainState } from "../../protocol";
import { t } from "../../text/messages";
import { isRobot, robotOn } from "../railway/crews";
import { type Change, changesTrains } from "../railway/railway";
import { drivesItself } from "../railway/signalling";
import { hasEngine } from "../railway/vehicles";
import type { Session } from "../session/session";
import { trainName } from "../words/names";

/** Of several notices from one command, such as "stopped" and "given a schedule", the weightiest is told. */
const WEIGHTS = [
  "stopped",
  "released",
  "removed",
  "taken",
  "given",
  "scheduled",
  "signal",
  "all-stopped",
  "role",
] as const;
/** The events of one command arrive within this time. */
const GATHER_MS = 50;

interface Notice {
  kind: (typeof WEIGHTS)[number];
  text: string;
}

export function watchForNotices(session: Session, tell: (text: string) => void): void {
  const { railway } = session;
  let role: Role | undefined;
  /** Their names, by id. A removed train can no longer be named. */
  let driven = new Map<string, string>();
  let waiting: Notice | undefined;

  function noticeOf(change: Change): Notice | undefined {
    const { me, trains } = railway;
    if (change.type === "allStopped")
      return { kind: "all-stopped", text: t("notice-all-stopped", { name: change.by }) };
    if (change.type === "me" && me && role && role !== me.role) {
      return { kind: "role", text: t("notice-role", { role: t(`role-${me.role}`) }) };
    }
    if (!("train" in change) || typeof change.train !== "string") return undefined;
    const [id, now] = [change.train, trains.get(change.train)];
    const train = driven.get(id) ?? (now ? trainName(railway, now) : t("some-train"));
    if (change.type === "signalPassed" && driven.has(id)) {
      return { kind: "signal", text: t(change.braked ? "notice-red-braked" : "notice-red") };
    }
    const own = session.unanswered.filter((command) => "train" in command && command.train === id);
    // Driving makes a train one's own, and explains nothing else that happens to it meanwhile.
    if (own.some((command) => !setsGoing(command) || !driven.has(id))) return undefined;

    if (change.type === "driverChanged" && change.driver === me?.id && !driven.has(id)) {
      return { kind: "given", text: t(now?.speed ? "notice-given-running" : "notice-given", { train }) };
    }
    if (!driven.has(id)) return undefined;
    // A job's train passes between a member and a robot with the job, which has notices of its own.
    if (session.unanswered.some(({ type }) => type === "releaseJob")) return undefined;
    if ((now && robotOn(railway, now)) || (change.type === "driverChanged" && isRobot(change.driver))) return undefined;
    if (change.type === "driverChanged" && change.driver && change.driver !== me?.id) {
      return { kind: "taken", text: t("notice-taken", { train, name: change.driverName ?? "" }) };
    }
    const kind = kindOf(change, now);
    return kind && { kind, text: t(`notice-${kind}`, { train }) };
  }

  function noteDriven(): void {
    const own = [...railway.trains.values()].filter(({ driver }) => driver === railway.me?.id);
    // A schedule is announced after its train's release, so a train counts until its notice has been told.
    driven = new Map([
      ...(waiting ? driven : []),
      ...own.map((train) => [train.id, trainName(railway, train)] as const),
    ]);
  }

  railway.subscribe((change) => {
    const notice = noticeOf(change);
    if (notice && !waiting) {
      setTimeout(() => {
        if (waiting && !session.signal.aborted) tell(waiting.text);
        waiting = undefined;
        noteDriven();
      }, GATHER_MS);
    }
    if (notice && (!waiting || WEIGHTS.indexOf(notice.kind) > WEIGHTS.indexOf(waiting.kind))) waiting = notice;
    if (change.type === "me") role = railway.me?.role;
    if (change.type === "driverChanged" || changesTrains(change)) noteDriven();
  });
}

function setsGoing(command: Command): boolean {
  return command.type === "deltaEss" || (command.type === "throttle" && command.speed !== 0);
}

function kindOf(change: Change, train: TrainState | undefined) {
  if (change.type === "trainRemoved") return "removed";
  if (!train) return undefined;
  const isReleased = change.type === "driverChanged" && !change.driver;
  if (drivesItself(train)) return isReleased || change.type === "autopilotChanged" ? "scheduled" : undefined;
  // Wagons are free again by themselves when they stand.
  if (isReleased && hasEngine(train)) return "released";
  return change.type === "throttleChanged" && change.throttle === 0 ? "stopped" : undefined;
}
