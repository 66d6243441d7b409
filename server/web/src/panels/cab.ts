// The cab: everything for driving the picked train, within a thumb's reach.

import type { Lookout } from "../network/lookout";
import type { Session } from "../network/session";
import type { TrainState } from "../protocol";
import type { Controls } from "../state/controls";
import { playful } from "../state/preferences";
import type { Railway } from "../state/railway";
import { may } from "../state/roles";
import { routeNames } from "../state/routes";
import { blockageInWords, kilometresAnHour } from "../state/words";
import { box, button, el, iconButton, setAttribute, setText } from "./dom";
import { icon } from "./icons";
import { trainPicker } from "./train-picker";

/** The handle's positions between closed and full. */
const NOTCHES = 100;

/** A part of the cab, and what brings it up to date. */
type Instrument = [element: HTMLElement, show: (train: TrainState) => void];

export function cab(session: Session, controls: Controls, lookout: Lookout): HTMLElement {
  const { railway } = session;
  const instruments = [
    speedometer(railway),
    switchAhead(session, lookout),
    reverser(controls),
    throttle(railway, controls),
    extras(railway, controls),
  ];
  const stop = button("Stop", () => controls.act("stop"), "stop driving");
  const desk = box("desk", ...instruments.map(([element]) => element), stop);
  const panel = el("section", { className: "cab panel", ariaLabel: "Cab" }, trainPicker(session, controls), desk);

  function show() {
    const { train } = controls;
    desk.hidden = !train;
    panel.classList.toggle("watching", !may(railway.me, "driver"));
    if (train) for (const [, showInstrument] of instruments) showInstrument(train);
  }
  controls.subscribe(show);
  lookout.onChange = show;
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
    setText(state, train.blocked ? blockageInWords(train.blocked) : whoDrives(railway, train));
    state.classList.toggle("warning", Boolean(train.blocked));
  };
  return [element, show];
}

function whoDrives({ me }: Railway, train: TrainState): string {
  if (train.driver) return train.driver === me?.id ? "You are driving" : `${train.driverName} is driving`;
  if (!may(me, "driver")) return "You are watching";
  return train.vehicles.some(({ powered }) => powered) ? "Slide to drive" : "No engine: nudge it along";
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
    element.disabled = !next;
    setText(
      distance,
      next ? `${next.facing ? "Turnout" : "Trailing"} in ${Math.round(next.distance)} m` : "No turnout ahead",
    );
    setText(setting, state ? `${state} · throw` : "");
  };
  return [element, show];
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

function extras(railway: Railway, controls: Controls): Instrument {
  const shunt = iconButton("shunt", "Shunt", () => controls.setShunting(!controls.shunting));
  shunt.title = "A fine throttle and short nudges, for shunting";
  const back = iconButton("back", "Nudge back", () => controls.nudge(-1));
  const on = iconButton("on", "Nudge forward", () => controls.nudge(1));
  const horn = iconButton("horn", "Horn", () => controls.act("horn"));
  const jump = iconButton("jump", "Jump", () => controls.act("jump"));
  const release = iconButton("release", "Release", () => controls.act("release"));
  release.title = "Let somebody else drive this train";
  const show = (train: TrainState) => {
    setAttribute(shunt, "aria-pressed", controls.shunting);
    if (back.lastElementChild) setText(back.lastElementChild, `−${controls.nudgeMetres} m`);
    if (on.lastElementChild) setText(on.lastElementChild, `+${controls.nudgeMetres} m`);
    jump.hidden = !playful.on;
    release.disabled = !train.driver || (train.driver !== railway.me?.id && !may(railway.me, "dispatcher"));
  };
  return [box("extras driving", shunt, back, on, horn, jump, release), show];
}
