// The roads and their cars: picking a car, putting cars down and taking them away, and starting races.

import type { Session } from "../network/session";
import type { CarState, RoadGraph } from "../protocol";
import { carInWords, carName, paintOf, roadName } from "../state/cars";
import type { Pointer } from "../state/pointer";
import { may } from "../state/roles";
import type { Wheel } from "../state/wheel";
import { counted } from "../state/words";
import { closeDialogs, confirmThen, form, keepShowing, openDialog, section } from "./dialog";
import { box, button, el, field, fill, hint, iconButton, row, setText, swatch } from "./dom";
import { kartTrackButton } from "./kart-track";
import { openNewCar } from "./new-car";

/** Of more cars, the member finds one by its name. */
const MOST_LISTED = 30;
/** As many as the server lets race. */
const MOST_RACERS = 100;

export function openRoads(session: Session, wheel: Wheel, pointer: Pointer): void {
  const { railway } = session;
  const { traffic, me } = railway;
  const roads = el("ul", { className: "or-none", ariaLabel: "Roads" });
  const cars = el("ul", { className: "or-none", ariaLabel: "Cars" });
  const search = el("input", { type: "search", placeholder: "Find a car", ariaLabel: "Find a car" });
  const more = hint("");
  let rows = new Map<CarState, HTMLElement>();

  function showCars() {
    const wanted = search.value.trim().toLowerCase();
    const found = [...traffic.cars.values()].filter((car) => carName(car).toLowerCase().includes(wanted));
    const listed = found.slice(0, MOST_LISTED);
    // Rows that were made anew whenever any car changed would lose a press.
    const old = [...rows.keys()];
    rows = new Map(listed.map((car) => [car, rows.get(car) ?? carRow(session, wheel, car)]));
    if (listed.length !== old.length || listed.some((car, index) => car !== old[index])) fill(cars, ...rows.values());
    search.hidden = !wanted && found.length <= MOST_LISTED;
    more.hidden = found.length <= MOST_LISTED;
    setText(more, `And ${counted(found.length - MOST_LISTED, "other")}.`);
  }
  search.oninput = showCars;

  const add = may(me, "dispatcher") && button("Add a car", () => openNewCar(session, wheel, pointer));
  const dialog = openDialog(
    "Roads and cars",
    section(session.area ? "Cars in view" : "Cars", search, cars, more, add),
    section("Roads", roads, may(me, "builder") && kartTrackButton(session)),
  );
  let racing = "";
  const showRoads = () => fill(roads, ...traffic.roads.map((road) => roadRow(session, road)));
  keepShowing(dialog, railway, ["track", "roads"], showRoads);
  keepShowing(dialog, railway, ["raceChanged", "raceEnded"], () => {
    const now = [...traffic.races.keys()].join();
    if (now !== racing) showRoads();
    racing = now;
  });
  keepShowing(dialog, railway, ["carChanged", "carRemoved", "cameAndWent"], showCars);
  keepShowing(dialog, railway, ["carLapped", "memberChanged"], () => {
    for (const [car, element] of rows) setText(element.querySelector("small") ?? element, carInWords(car, me?.id));
  });
}

function carRow(session: Session, wheel: Wheel, car: CarState): HTMLElement {
  const [{ me }, name] = [session.railway, carName(car)];
  const pick = () => {
    closeDialogs();
    wheel.pick(car.id);
  };
  const verb = may(me, "driver") && (!car.driver || car.driver === me?.id) ? "Drive" : "Watch";
  const remove = () => session.order({ type: "removeCar", car: car.id });
  const ask = () => confirmThen("Remove", `${name} will be taken away.`, remove);
  const element = row(
    name,
    carInWords(car, me?.id),
    Object.assign(button(verb, pick), { ariaLabel: `${verb} ${name}` }),
    may(me, "dispatcher") && iconButton("bin", `Remove ${name}`, ask, "bare"),
  );
  element.prepend(swatch(paintOf(car), ""));
  return element;
}

function roadRow(session: Session, road: RoadGraph): HTMLElement {
  const [{ me, traffic }, { objId }, name] = [session.railway, road, roadName(road)];
  const race = traffic.races.has(objId)
    ? button("End race", () => session.order({ type: "endRace", road: objId }))
    : button("Race", () => openNewRace(session, road));
  race.ariaLabel = `${race.textContent} on ${name}`;
  const remove = () => session.order({ type: "removeRoad", road: objId });
  const ask = () =>
    confirmThen("Remove", `${name} will be lifted, and its cars will stop. Undo lays it again.`, remove);
  return row(
    name,
    `${Math.round(road.lapLength).toLocaleString("en")} m a lap`,
    may(me, "dispatcher") && race,
    may(me, "builder") && iconButton("bin", `Remove ${name}`, ask, "bare"),
  );
}

function openNewRace(session: Session, road: RoadGraph): void {
  const own = [...session.railway.traffic.cars.values()].filter((car) => car.road === road.objId);
  // Of too many, members' cars race. They start at the back, as those that drive themselves cannot overtake.
  const racers = own.sort((one, other) => Number(!other.driver) - Number(!one.driver)).slice(-MOST_RACERS);
  const laps = el("input", { type: "number", min: "1", max: "1000", required: true, value: "3", autofocus: true });
  const start = async () => {
    const cars = own.length > MOST_RACERS ? racers.map(({ id }) => id) : undefined;
    if (await session.order({ type: "startRace", road: road.objId, laps: laps.valueAsNumber, cars })) closeDialogs();
  };
  // The road may have cars that are out of view.
  const who = session.area && own.length <= MOST_RACERS ? "Its cars" : racers.length && counted(racers.length, "car");
  const about = who
    ? `${who} will line up behind the start, and go after three seconds.`
    : "This road has no cars yet. Add some first.";
  openDialog(
    `Race on ${roadName(road)}`,
    box("stack", form("Start the race", start, field("Laps", laps), hint(about))),
  );
}
