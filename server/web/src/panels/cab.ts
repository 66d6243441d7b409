// The cab: everything for driving the picked train, within a thumb's reach.

import type { Lookout } from "../network/lookout";
import type { Session } from "../network/session";
import type { SwitchAhead, TrainState } from "../protocol";
import type { Controls } from "../state/controls";
import type { Pointer } from "../state/pointer";
import { playful } from "../state/preferences";
import type { Railway } from "../state/railway";
import { may } from "../state/roles";
import { routeNames } from "../state/routes";
import { drivesItself } from "../state/signalling";
import { hasEngine } from "../state/vehicles";
import type { Wheel } from "../state/wheel";
import { blockageInWords, kilometresAnHour } from "../state/words";
import { consist } from "./consist";
import { box, button, el, iconButton, setAttribute, setText } from "./dom";
import { openHandOver } from "./hand-over";
import { icon } from "./icons";
import { lineside } from "./lineside";
import { openRoads } from "./roads";
import { trainPicker } from "./train-picker";

/** The handle's positions between closed and full. */
const NOTCHES = 100;

/** A part of the cab, and what brings it up to date. */
type Instrument = [element: HTMLElement, show: (train: TrainState) => void];

export function cab(
  session: Session,
  controls: Controls,
  wheel: Wheel,
  lookout: Lookout,
  pointer: Pointer,
  dispatchOpener: HTMLElement,
): HTMLElement {
  const { railway } = session;
  const instruments = [
    speedometer(railway),
    switchAhead(session, lookout),
    reverser(controls),
    throttle(railway, controls),
    extras(session, controls),
  ];
  const stop = button("Stop", () => controls.act("stop"), "stop driving");
  const desk = box("desk", ...instruments.map(([element]) => element), stop);
  const stopAll = button("Stop all", () => session.order({ type: "stopAll" }), "stop-all");
  stopAll.title = "Stop every train at once";
  const cars = iconButton("car", "Cars", () => openRoads(session, wheel, pointer), "cars bare");
  const trains = box("trains", trainPicker(session, controls, pointer), cars, dispatchOpener, stopAll);
  const panel = el(
    "section",
    { className: "cab panel", ariaLabel: "Cab" },
    trains,
    consist(controls, lookout),
    lineside(session, controls, lookout),
    desk,
  );

  function show() {
    const { train } = controls;
    desk.hidden = !train;
    cars.hidden = railway.traffic.cars.size + railway.traffic.roads.length === 0;
    stopAll.hidden = !train || !may(railway.me, "dispatcher");
    panel.classList.toggle("watching", !may(railway.me, "driver"));
    if (train) for (const [, showInstrument] of instruments) showInstrument(train);
  }
  controls.subscribe(show);
  lookout.subscribe(show);
  playful.addEventListener("change", show, { signal: session.signal });
  show();
  return panel;
}

function speedometer(railway: Railway): Instrument {
  const figure = el("b");
  const state = el("small", { role: "status" });
  const element = box("speedometer", box("speed", figure, " km/h"), state);
  const show = (train: TrainState) => {
    setText(figure, String(railway.paused ? 0 : kilometresAnHour(train.speed)));
    setText(state, train.blocked ? blockageInWords(railway, train.blocked) : whoDrives(railway, train));
    state.classList.toggle("warning", Boolean(train.blocked));
  };
  return [element, show];
}

function whoDrives({ me }: Railway, train: TrainState): string {
  if (drivesItself(train)) return may(me, "driver") ? "Drives itself: slide to take over" : "Drives itself";
  if (train.driver) return train.driver === me?.id ? "You are driving" : `${train.driverName} is driving`;
  if (!may(me, "driver")) return "You are watching";
  return hasEngine(train) ? "Slide to drive" : "No engine: nudge it along";
}

function switchAhead(session: Session, lookout: Lookout): Instrument {
  const { railway } = session;
  const [setting, distance] = [el("strong"), el("small")];
  const onclick = () => lookout.throwNext();
  const properties = { className: "ahead driving", title: "Throw the turnout ahead", onclick };
  const element = el("button", properties, icon("turnout"), box("about", distance, setting));
  const show = () => {
    const { next } = lookout;
    const names = railway.track && next && routeNames(railway.track).get(next.switch);
    const state = next && names?.[railway.switches.get(next.switch) ?? 0];
    const locked = Boolean(next && railway.locked.has(next.switch));
    element.disabled = !next || locked;
    setText(distance, next ? whereIs(railway, next) : "No turnout ahead");
    setText(setting, state ? `${state} · ${locked ? "locked" : "throw"}` : "");
  };
  return [element, show];
}

/** The distance comes before a name, which may be too long to show whole. */
function whereIs(railway: Railway, next: SwitchAhead): string {
  const [name, metres] = [railway.switchName(next.switch), `${Math.round(next.distance)} m`];
  if (name) return `${metres} to ${name}${next.facing ? "" : ", trailing"}`;
  return `${next.facing ? "Turnout" : "Trailing"} in ${metres}`;
}

function reverser(controls: Controls): Instrument {
  const forward = button("Forward", () => controls.setReversed(false));
  const reverse = button("Reverse", () => controls.setReversed(true));
  const properties = { className: "reverser segments driving", role: "group", ariaLabel: "Direction" };
  const show = () => {
    setAttribute(forward, "aria-pressed", !controls.reversed);
    setAttribute(reverse, "aria-pressed", controls.reversed);
  };
  return [el("div", properties, forward, reverse), show];
}

function throttle(railway: Railway, controls: Controls): Instrument {
  const handle = el("input", { type: "range", max: String(NOTCHES), ariaLabel: "Throttle" });
  handle.oninput = () => controls.setThrottle((handle.valueAsNumber / NOTCHES) * controls.range);
  const most = el("span");
  const scale = el("div", { className: "scale", ariaHidden: "true" }, el("span", {}, "0"), most);
  const show = (train: TrainState) => {
    const notch = Math.round((controls.throttle / controls.range) * NOTCHES);
    if (handle.valueAsNumber !== notch) handle.valueAsNumber = notch;
    handle.style.setProperty("--open", String(notch / NOTCHES));
    handle.classList.toggle("taken", Boolean(train.driver) && train.driver !== railway.me?.id);
    setAttribute(handle, "aria-valuetext", `${kilometresAnHour(controls.throttle)} km/h`);
    setText(most, `${kilometresAnHour(controls.range)} km/h`);
  };
  return [box("throttle driving", handle, scale), show];
}

function extras(session: Session, controls: Controls): Instrument {
  const { railway } = session;
  const shunt = iconButton("shunt", "Shunt", () => controls.setShunting(!controls.shunting));
  shunt.title = "A fine throttle and short nudges, for shunting";
  const back = iconButton("back", "Nudge back", () => controls.nudge(-1));
  const on = iconButton("on", "Nudge forward", () => controls.nudge(1));
  const horn = iconButton("horn", "Horn", () => controls.act("horn"));
  const jump = iconButton("jump", "Jump", () => controls.act("jump"));
  const release = iconButton("release", "Release", () => controls.act("release"));
  release.title = "Let somebody else drive this train";
  const handOver = iconButton("handOver", "Hand over", () => controls.train && openHandOver(session, controls.train));
  const show = (train: TrainState) => {
    setAttribute(shunt, "aria-pressed", controls.shunting);
    if (back.lastElementChild) setText(back.lastElementChild, `−${controls.nudgeMetres} m`);
    if (on.lastElementChild) setText(on.lastElementChild, `+${controls.nudgeMetres} m`);
    jump.hidden = !playful.on;
    const others = Boolean(train.driver) && train.driver !== railway.me?.id;
    handOver.disabled = train.driver !== railway.me?.id && !may(railway.me, "dispatcher");
    release.disabled = !train.driver || handOver.disabled;
    const verb = others && !handOver.disabled ? "Take" : "Give";
    if (handOver.lastElementChild) setText(handOver.lastElementChild, verb);
    setAttribute(handOver, "aria-label", `${verb} the train`);
  };
  return [box("extras driving", shunt, back, on, horn, jump, handOver, release), show];
}
