// Who is here, what they drive, and what they say.

import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { memberName } from "../../model/words/names";
import { isVisitor } from "../../protocol/roles";
import { t } from "../../text/messages";
import { IconButton } from "../../ui/buttons";
import { Hint, List, Row } from "../../ui/lists";
import { firstPanel, Panel, panelHasKeys, togglePanel } from "../../ui/panels";
import { toast } from "../../ui/toasts";
import { useLayout } from "../context";
import { particulars } from "./particulars";
import "./people.css";

export const PEOPLE = { name: "people" };
const CHAT_LENGTH = 500;
/** Any more of a line would hide the railway on a phone. */
const TOAST_LENGTH = 70;

/** Shows chat that arrives while the panel is closed. */
export function PeopleButton() {
  const [{ railway }, hasUnread] = [useLayout(), useSignal(false)];
  const isOpen = firstPanel.value === PEOPLE.name;
  if (isOpen) hasUnread.value = false;
  useEffect(
    () =>
      railway.subscribe((change) => {
        if (change.type !== "chat" || firstPanel.value === PEOPLE.name) return;
        hasUnread.value = true;
        const letters = [...`${change.name}: ${change.text}`];
        toast(letters.slice(0, TOAST_LENGTH).join("") + (letters.length > TOAST_LENGTH ? "…" : ""), "chat");
      }),
    [],
  );
  return (
    <IconButton
      icon="people"
      label={t("people")}
      aria-expanded={isOpen}
      onPress={() => togglePanel(<People />, PEOPLE)}
    >
      <span class={hasUnread.value ? "count unread" : "count"} data-count={railway.present.size} />
    </IconButton>
  );
}

function People() {
  const { session, railway } = useLayout();
  const [log, input] = [useRef<HTMLDivElement>(null), useRef<HTMLInputElement>(null)];
  useLayoutEffect(() => {
    log.current?.scrollTo(0, log.current.scrollHeight);
  }, [railway.chat]);
  // Wherever in the panel the focus is, a letter is the start of a message.
  useLayoutEffect(() => {
    const type = ({ key, ctrlKey, metaKey }: KeyboardEvent) => {
      if (panelHasKeys() && /^\S$/u.test(key) && !ctrlKey && !metaKey) input.current?.focus();
    };
    addEventListener("keydown", type, true);
    return () => removeEventListener("keydown", type, true);
  }, []);
  const send = async (event: Event) => {
    event.preventDefault();
    const field = input.current;
    if (!field) return;
    const text = field.value;
    field.value = "";
    field.focus();
    if (!(await session.order({ type: "chat", text }))) field.value ||= text;
  };
  return (
    <Panel title={t("people")} class="people">
      <List items={[...railway.present.values()]} label={t("here-now")}>
        {(member) => <Row key={member.id} name={memberName(member)} remark={particulars(railway, member)} />}
      </List>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it */}
      <div ref={log} class="log" role="log" aria-label={t("chat")} tabIndex={0}>
        {railway.chat.length === 0 && <Hint>{t("chat-none")}</Hint>}
        {railway.chat.map(({ member, name, text }, index) => (
          <p key={index}>
            <bdi>{memberName({ id: member, name })}</bdi> {text}
          </p>
        ))}
      </div>
      {!isVisitor(railway.me) && (
        <form class="inline" onSubmit={send}>
          <input
            ref={input}
            aria-label={t("chat-message")}
            placeholder={t("chat-placeholder")}
            maxLength={CHAT_LENGTH}
            autocomplete="off"
            required
            autofocus
          />
          <button type="submit" class="primary">
            {t("send")}
          </button>
        </form>
      )}
    </Panel>
  );
}
