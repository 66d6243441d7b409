// Who did what, newest first, a page at a time.

import type { Session } from "../network/session";
import type { HistoryEntry } from "../protocol";
import { may } from "../state/roles";
import { markedName, memberMark, when } from "../state/words";
import { openDialog } from "./dialog";
import { box, button, type Child, el, field, fill, hint, toggle } from "./dom";
import { takeBackButton } from "./take-back";
import { attempt } from "./toasts";

const PAGE = 50;

export function openHistory(session: Session): void {
  const { api, layout, railway } = session;
  const list = el("ul", { className: "history or-none", ariaLabel: "What was done" });
  const who = el("select", { onchange: () => load() }, new Option("Everybody", ""));
  const older = button("Show older", () => load(next));
  older.hidden = true;
  let [driving, asked] = [false, 0];
  let next: number | undefined;

  /** Only owners can list the members, so the choice also grows with the names that come by. */
  function offer(id: string, name: string) {
    if (![...who.options].some(({ value }) => value === id)) who.add(new Option(markedName({ id, name }), id));
  }

  function load(before?: number) {
    const turn = ++asked;
    older.disabled = true;
    return attempt(async () => {
      const query = { limit: PAGE, before, member: who.value || undefined, driving };
      const page = await api.history(layout, query).finally(() => {
        older.disabled = turn !== asked;
      });
      if (turn !== asked) return;
      if (before === undefined) fill(list);
      const mayTakeBack = query.member !== undefined && may(railway.me, "owner");
      list.append(...page.entries.map((entry) => line(entry, mayTakeBack && takeBackButton(session, entry))));
      for (const { member, name } of page.entries) offer(member, name);
      next = page.next ?? undefined;
      older.hidden = next === undefined;
    });
  }

  const withDriving = toggle("With driving", driving, ({ checked }) => {
    driving = checked;
    void load();
  });
  const advice = may(railway.me, "owner") && hint("Choose a member to take back their changes.");
  if (advice) who.addEventListener("change", () => advice.toggleAttribute("hidden", who.value !== ""));
  openDialog("History", box("inline", field("Member", who), withDriving), advice, list, older);
  for (const { id, name } of railway.present.values()) offer(id, name);
  if (may(railway.me, "owner")) {
    void attempt(async () => {
      for (const { id, name } of await api.members(layout)) offer(id, name);
    });
  }
  void load();
}

function line({ member, name, text, time }: HistoryEntry, action: Child): HTMLElement {
  return el(
    "li",
    {},
    el("span", {}, el("bdi", {}, name), " ", text),
    el("small", {}, `${when(time)} · ${memberMark(member)}`),
    action,
  );
}
