// The dispatcher's card: what each train is doing, and the routes. It lies beside the railway, which stays in reach.

import { routing, routingTo } from "../dispatch/tools";
import { progressInWords, routeInWords, routeName } from "../dispatch/words";
import type { Session } from "../network/session";
import type { SignalRule, TrainState } from "../protocol";
import type { Pointer } from "../state/pointer";
import { changesTrack, changesTrains, type Railway } from "../state/railway";
import { may } from "../state/roles";
import { hasEngine } from "../state/vehicles";
import { trainName } from "../state/words";
import { section } from "./dialog";
import { box, button, el, field, fill, iconButton, row, select, setText } from "./dom";
import { openClock } from "./fast-clock";
import { scheduleForm } from "./schedule";
import { spotChooser } from "./spots";

const RULES: [SignalRule, string][] = [
  ["tell", "Tell the driver"],
  ["brake", "Brake, and hold to speed limits"],
];
const NEWS = ["me", "autopilotChanged", "driverChanged", "routeChanged", "routeEnded", "signalRuleChanged"];
/** A busy layout has news at every tick. */
const SHOWN_EVERY_MS = 250;
/** Of each list. Deadlocked trains come first, so they are among them. */
const MOST_LINES = 200;

interface Line {
  id: string;
  name: string;
  remark: string;
  alarming?: boolean;
}

/** The card, and the button that shows and hides it. */
export function dispatch(session: Session, pointer: Pointer): { card: HTMLElement; opener: HTMLElement } {
  const { railway, signal } = session;
  const { signalling } = railway;
  const trains = liveList("Schedule", (id) => {
    const train = railway.trains.get(id);
    if (train) showPage(scheduleForm(session, pointer, train, () => showPage(overview)));
  });
  const routes = liveList("Cancel", (route) => session.order({ type: "cancelRoute", route }));
  const setRoute = () => pointer.hold(routing(railway, (command) => session.order(command)));
  const newRoute = box("inline dispatching");
  const offerSpots = () =>
    fill(
      newRoute,
      button("Set a route", setRoute),
      spotChooser(railway, "To a spot", (spot) =>
        pointer.hold(routingTo(railway, (command) => session.order(command), spot)),
      ),
    );
  const rule = select(RULES, "tell");
  rule.element.onchange = () => session.order({ type: "setSignalRule", rule: rule.value() }).then(show);
  const overview = box(
    "stack",
    section("Trains", trains.element),
    section("Routes", routes.element, newRoute),
    box(
      "stack dispatching",
      field("Past a red signal", rule.element),
      button("Set the clock", () => openClock(session)),
    ),
  );
  const close = iconButton("close", "Close", () => setOpen(false), "quiet bare");
  const header = el("header", {}, el("h2", {}, "Dispatch"), close);
  const card = el("aside", { className: "dispatch drawer panel", ariaLabel: "Dispatch" }, header, overview);
  const opener = iconButton("signal", "Dispatch", () => setOpen(Boolean(card.hidden)), "dispatch-opener bare");
  let stale = false;

  function showPage(page: HTMLElement) {
    fill(card, header, page);
  }

  function setOpen(open: boolean) {
    if (card.contains(document.activeElement)) opener.focus();
    card.hidden = !open;
    opener.ariaExpanded = String(open);
    show();
  }

  function show() {
    stale = false;
    const engines = [...railway.trains.values()].filter(hasEngine);
    opener.classList.toggle("danger", engines.some(isDeadlocked));
    const dispatches = may(railway.me, "dispatcher");
    card.classList.toggle("watching", !dispatches);
    if (!dispatches && !overview.parentElement) showPage(overview);
    if (card.hidden) return;
    engines.sort((one, other) => Number(isDeadlocked(other)) - Number(isDeadlocked(one)));
    trains.show(engines, (train) => trainLine(railway, train));
    routes.show([...signalling.routes.values()], (route) => ({
      id: route.id,
      name: routeName(railway, route),
      remark: routeInWords(railway, route),
    }));
    const index = RULES.findIndex(([value]) => value === signalling.rule);
    if (rule.element.selectedIndex !== index) rule.element.selectedIndex = index;
  }

  railway.subscribe((change) => {
    stale ||= NEWS.includes(change.type) || changesTrains(change) || changesTrack(change);
    if (["welcome", "spotChanged", "spotRemoved"].includes(change.type)) offerSpots();
  });
  offerSpots();
  const timer = setInterval(() => stale && show(), SHOWN_EVERY_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  setOpen(false);
  return { card, opener };
}

function isDeadlocked({ autopilot }: TrainState): boolean {
  return autopilot?.status === "deadlocked";
}

function trainLine(railway: Railway, train: TrainState): Line {
  const { id, autopilot, driverName } = train;
  const parts = [driverName && `${driverName} is driving`, autopilot && progressInWords(railway, autopilot)];
  const remark = parts.filter(Boolean).join(" · ") || "No schedule";
  return { id, name: trainName(train), remark, alarming: isDeadlocked(train) };
}

/** Rows are kept and their words changed, since a button that was made anew would lose a press. */
function liveList(verb: string, act: (id: string) => unknown) {
  const element = el("ul", { className: "wrapping or-none" });
  let rows = new Map<string, HTMLElement>();
  const rowOf = ({ id, name, remark, alarming = false }: Line) => {
    const action = () => button(verb, () => act(id), "dispatching");
    const item = rows.get(id) ?? row(name, remark, action());
    const [title, words] = item.querySelectorAll(".about > *");
    if (title) setText(title, name);
    if (words) setText(words, remark);
    item.classList.toggle("alarming", alarming);
    return [id, item] as const;
  };
  function show<Thing>(things: Thing[], lineOf: (thing: Thing) => Line) {
    rows = new Map(things.slice(0, MOST_LINES).map((thing) => rowOf(lineOf(thing))));
    const items = [...rows.values()];
    const isSame = items.length === element.children.length && items.every((it, at) => it === element.children[at]);
    if (!isSame) fill(element, ...items);
  }
  return { element, show };
}
