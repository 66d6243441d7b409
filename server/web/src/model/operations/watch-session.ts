// Follows the operating session: tells the member of its turns, and fetches the names of cars that are out of view.

import { t } from "../../text/messages";
import { ownJob } from "../railway/crews";
import type { Session } from "../session/session";

export function watchOperations(session: Session, tell: (text: string) => void): void {
  const { railway, api } = session;
  const { operations } = railway;
  let [running, held]: [number?, string?] = [];

  async function fetchRecords(): Promise<void> {
    // Without them such a car is only "out of view", which is no reason to alarm the member.
    const records = await api.call("GET /layouts/{id}/vehicles").catch(() => []);
    operations.records = new Map(records.map((record) => [record.id, record]));
  }

  function notice(): string | undefined {
    if (running !== operations.running?.number) return t(operations.running ? "notice-session" : "notice-session-end");
    const job = operations.job(held);
    if (job?.status === "done") return t("notice-job-done", { name: job.name });
    const isOwnDoing = session.unanswered.some(({ type }) => type === "releaseJob");
    return job && job.member !== railway.me?.id && !isOwnDoing ? t("notice-job-lost", { name: job.name }) : undefined;
  }

  railway.subscribe(({ type }) => {
    if (type !== "welcome" && type !== "sessionChanged" && type !== "jobChanged") return;
    if (type !== "jobChanged" && operations.session && !session.isSmall) void fetchRecords();
    const text = type !== "welcome" && notice();
    if (text) tell(text);
    [running, held] = [operations.running?.number, ownJob(railway)?.id];
  });
}
