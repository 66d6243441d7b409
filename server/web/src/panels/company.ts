// Who is here, what they drive, and what they say.

import type { Session } from "../network/session";
import type { ChatLine, Member } from "../protocol";
import { carName } from "../state/cars";
import { CHAT_LINES, changesTrains, type Railway } from "../state/railway";
import { isVisitor, may } from "../state/roles";
import { memberMark, trainName } from "../state/words";
import { form } from "./dialog";
import { el, fill, iconButton, row } from "./dom";
import { toast } from "./toasts";

/** Any more of a line would hide the railway on a phone. */
const TOAST_LENGTH = 70;

/** A drawer that leaves the cab in reach, and the button that opens it. */
export function company(session: Session): { drawer: HTMLElement; opener: HTMLElement } {
  const { railway } = session;
  const people = el("ul", { className: "people", ariaLabel: "Here now" });
  const log = el("div", { className: "log", role: "log", ariaLabel: "Chat", tabIndex: 0 });
  const composer = chatForm(session);
  const count = el("span", { className: "count" });
  const opener = iconButton("people", "People", () => setOpen(Boolean(drawer.hidden)));
  const close = iconButton("close", "Close", () => setOpen(false), "quiet bare");
  const header = el("header", {}, el("h2", {}, "Here now"), close);
  const properties = { className: "drawer panel", ariaLabel: "People and chat", hidden: true };
  const drawer = el("aside", properties, header, people, log, composer);
  drawer.addEventListener("keydown", ({ key }) => key === "Escape" && setOpen(false));
  opener.ariaExpanded = "false";
  opener.append(count);

  function setOpen(open: boolean) {
    drawer.hidden = !open;
    opener.ariaExpanded = String(open);
    opener.classList.remove("unread");
    log.scrollTop = log.scrollHeight;
    (open ? log : opener).focus();
  }

  function hear(line: ChatLine) {
    log.append(said(line));
    if (log.childElementCount > CHAT_LINES) log.firstElementChild?.remove();
    log.scrollTop = log.scrollHeight;
    if (!drawer.hidden) return;
    opener.classList.add("unread");
    const shown = [...`${line.name}: ${line.text}`];
    toast(shown.length > TOAST_LENGTH ? `${shown.slice(0, TOAST_LENGTH).join("")}…` : shown.join(""));
  }

  railway.subscribe((change) => {
    if (change.type === "chat") hear(change);
    if (change.type === "welcome") {
      fill(log, ...railway.chat.map(said));
      composer.hidden = isVisitor(railway.me);
    }
    if (
      changesTrains(change) ||
      ["memberArrived", "memberLeft", "memberChanged", "driverChanged", "carChanged", "carRemoved"].includes(
        change.type,
      )
    ) {
      fill(people, ...[...railway.present.values()].map((member) => person(railway, member)));
      count.textContent = String(railway.present.size);
    }
  });
  return { drawer, opener };
}

function person(railway: Railway, { id, name, role }: Member): HTMLElement {
  const isTheirs = ({ driver }: { driver?: string | null }) => driver === id;
  const driven = [
    ...[...railway.trains.values()].filter(isTheirs).map(trainName),
    ...[...railway.traffic.cars.values()].filter(isTheirs).map(carName),
  ];
  const remark = driven.length > 0 ? `${role}, driving ${driven.join(", ")}` : role;
  const mark = may(railway.me, "owner") ? `${memberMark(id)} · ` : "";
  return row(id === railway.me?.id ? `${name} (you)` : name, mark + remark);
}

function said({ name, text }: ChatLine): HTMLElement {
  return el("p", {}, el("bdi", {}, name), " ", text);
}

function chatForm(session: Session): HTMLElement {
  const input = el("input", { ariaLabel: "Message", placeholder: "Say something", maxLength: 500, required: true });
  const send = async () => {
    const text = input.value;
    input.value = "";
    if (!(await session.order({ type: "chat", text }))) input.value ||= text;
  };
  return form("Send", send, input);
}
