// Who did what, newest first, a page at a time; and an owner's taking back of one member's changes.

import { signal, useSignal } from "@preact/signals";
import { useState } from "preact/hooks";
import type { Session } from "../../model/session/session";
import { historyText } from "../../model/words/history";
import { markedName, memberName } from "../../model/words/names";
import type { HistoryEntry } from "../../protocol";
import { may } from "../../protocol/roles";
import { t } from "../../text/messages";
import { formatMoment } from "../../text/units";
import { Button, OnceButton } from "../../ui/buttons";
import { Select, Toggle } from "../../ui/fields";
import { useLoaded } from "../../ui/hooks";
import { Folded, Hint } from "../../ui/lists";
import { Panel, showPanel } from "../../ui/panels";
import { confirmThen } from "../../ui/questions";
import { useLayout } from "../context";
import { ProblemList } from "../problems";

const PAGE = 50;

export function HistoryList() {
  const { session, api, railway } = useLayout();
  const owns = may(railway.me, "owner");
  const [member, driving] = [useSignal<string | undefined>(undefined), useSignal(false)];
  const fetchPage = (before?: number) =>
    api.call("GET /layouts/{id}/history", {
      query: { limit: PAGE, before, member: member.value, driving: driving.value },
    });
  // Older pages belong to their first, so those of another choice are never shown with it.
  const [pages] = useLoaded(async () => signal([await fetchPage()]), [member.value, driving.value]);
  const [members = []] = useLoaded(async () => (owns ? api.call("GET /layouts/{id}/members") : []));
  const entries = pages?.value.flatMap((page) => page.entries);
  const next = pages?.value.at(-1)?.next;
  const showOlder = async () => {
    const page = await fetchPage(next ?? undefined);
    if (pages) pages.value = [...pages.value, page];
  };

  // Only owners can list the members, so the choice also grows with the names that come by.
  const [known] = useState(() => new Map<string, string>());
  for (const { id, name } of [...railway.present.values(), ...members]) known.set(id, name);
  for (const { member, name } of entries ?? []) if (!known.has(member)) known.set(member, name);
  const choices = [...known].map(
    ([id, name]) => [id, owns && /^[\da-f]+$/.test(id) ? markedName({ id, name }) : memberName({ id, name })] as const,
  );
  return (
    <Panel title={t("history")}>
      <Select label={t("member")} value={member} choices={[[undefined, t("everybody")], ...choices]} />
      <Toggle label={t("history-driving")} value={driving} />
      {owns && !member.value && <Hint>{t("take-back-help")}</Hint>}
      {entries?.length === 0 && <Hint>{t("none-yet")}</Hint>}
      <ul class="list history" aria-label={t("history-list")}>
        {entries?.map((entry) => (
          <li key={entry.sequence}>
            <span>
              <bdi>{memberName({ id: entry.member, name: entry.name })}</bdi> {historyText(railway, entry.action)}
            </span>
            <small>{formatMoment(entry.time)}</small>
            {owns && member.value && (
              <Button class="quiet warning" onPress={() => askToTakeBack(session, entry)}>
                {t("take-back-from-here")}
              </Button>
            )}
          </li>
        ))}
      </ul>
      {next && <OnceButton onPress={showOlder}>{t("history-older")}</OnceButton>}
    </Panel>
  );
}

function askToTakeBack(session: Session, { member, name, time }: HistoryEntry): void {
  confirmThen(t("take-back"), t("take-back-warning", { name, time: formatMoment(time) }), async () => {
    let outcome = { taken: 0, left: 0, causes: [] as string[] };
    // The event that says how it went comes before the reply.
    const unsubscribe = session.railway.subscribe((change) => {
      if (change.type === "editsTakenBack" && change.member === member) outcome = change;
    });
    if (!(await session.order({ type: "takeBack", member, since: time }).finally(unsubscribe))) return;
    showPanel(
      <Panel title={t("take-back-done")}>
        <p>{t("take-back-taken", { count: outcome.taken, name })}</p>
        {outcome.left > 0 && (
          <>
            <p>{t("take-back-left", { count: outcome.left })}</p>
            <Folded title={t("details")}>
              <ProblemList problems={outcome.causes.map((detail) => ({ code: "edit_conflict", detail }))} />
            </Folded>
          </>
        )}
      </Panel>,
    );
  });
}
