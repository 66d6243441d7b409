// What takes the cab's place while a car is picked: steering under one thumb, and the pedals under the other.

import type { Session } from "../network/session";
import { carInWords, carName, paintOf } from "../state/cars";
import type { Pointer } from "../state/pointer";
import { may } from "../state/roles";
import type { Input, Wheel } from "../state/wheel";
import { kilometresAnHour } from "../state/words";
import { box, el, iconButton, setAttribute, setText } from "./dom";
import type { IconName } from "./icons";
import { openRoads } from "./roads";

export function carDesk(session: Session, wheel: Wheel, pointer: Pointer): HTMLElement {
  const { railway } = session;
  const [name, figure, state] = [el("strong"), el("b"), el("small", { role: "status" })];
  const held = (input: Input, icon: IconName, label: string) => [input, heldButton(wheel, input, icon, label)] as const;
  const steering = [held("left", "steerLeft", "Steer left"), held("right", "steerRight", "Steer right")];
  const pedals = [held("brake", "brake", "Brake"), held("go", "go", "Go")];
  const park = iconButton("park", "Park", () => wheel.leave("parkCar"), "driving");
  const send = iconButton("loop", "Drive itself", () => wheel.leave("selfDrive"), "driving");
  const list = iconButton("car", "Cars", () => openRoads(session, wheel, pointer));
  const trains = iconButton("drive", "Trains", () => wheel.pick(undefined));
  const panel = el(
    "section",
    { className: "cab car-desk panel", ariaLabel: "Car", tabIndex: -1, hidden: true },
    box("dials", box("about", name, state), box("speed", figure, " km/h")),
    box("extras", park, send, list, trains),
    box("steering driving", ...steering.map(([, element]) => element)),
    box("pedals driving", ...pedals.map(([, element]) => element)),
  );

  let shown: string | undefined;
  wheel.subscribe(() => {
    const { car } = wheel;
    panel.hidden = !car;
    // Space would otherwise press the button that picked the car.
    if (car && car.id !== shown) panel.focus();
    shown = car?.id;
    if (!car) return;
    panel.classList.toggle("watching", !may(railway.me, "driver"));
    panel.style.setProperty("--paint", paintOf(car));
    setText(name, carName(car));
    setText(figure, String(railway.paused ? 0 : kilometresAnHour(car.speed)));
    setText(state, carInWords(car, railway.me?.id));
    const isOthers = Boolean(car.driver) && !wheel.isMine && !may(railway.me, "dispatcher");
    park.disabled = isOthers || !(car.driver || car.selfDriving);
    send.disabled = isOthers || car.selfDriving || railway.traffic.roads.length === 0;
    for (const [input, element] of [...steering, ...pedals]) setAttribute(element, "aria-pressed", wheel.holds(input));
  });
  return panel;
}

/** It works for as long as a finger is on it, whatever other fingers do. The keyboard has keys of its own. */
function heldButton(wheel: Wheel, input: Input, icon: IconName, label: string): HTMLElement {
  const element = iconButton(icon, label, () => {});
  element.tabIndex = -1;
  element.onpointerdown = ({ pointerId, button }) => {
    if (button !== 0) return;
    element.setPointerCapture(pointerId);
    wheel.press(pointerId, input);
  };
  element.onlostpointercapture = ({ pointerId }) => wheel.release(pointerId);
  // A long press would open a menu, and so end.
  element.oncontextmenu = (event) => event.preventDefault();
  return element;
}
