// A race, over the railway: its countdown, its standings as they change, and its result.

import type { Session } from "../network/session";
import type { Race, Standing } from "../protocol";
import { carName, paintOf, roadName } from "../state/cars";
import type { Traffic } from "../state/traffic";
import type { Wheel } from "../state/wheel";
import { counted, minutesAndSeconds } from "../state/words";
import { box, el, fill, iconButton, setText, swatch } from "./dom";

/** Further down the order, only the picked car is listed. */
const MOST_LISTED = 8;
const GO_S = 1;

/** The card, and the countdown. They show the race on the picked car's road, or else the latest. */
export function raceBoard({ railway, signal }: Session, wheel: Wheel): HTMLElement[] {
  const { traffic } = railway;
  const [title, state, order] = [el("h2"), el("small"), el("ol", { ariaLabel: "Standings" })];
  const hide = iconButton("close", "Hide the race", dismiss, "quiet bare");
  const header = el("header", {}, box("about", title, state), hide);
  const card = el("aside", { className: "race panel", ariaLabel: "Race", hidden: true }, header, order);
  const countdown = el("div", { className: "countdown", role: "timer", ariaLive: "assertive" });
  let shown: [Race | undefined, string | undefined] = [undefined, undefined];
  /** The start of the race that the member has put away. */
  let dismissed: number | undefined;

  function dismiss() {
    dismissed = shown[0]?.startTick;
    show();
  }

  function show() {
    const [latest] = [...traffic.races.values()].sort((one, other) => other.startTick - one.startTick);
    const race = traffic.races.get(wheel.car?.road ?? "") ?? latest;
    const seconds = race ? traffic.timeOf(race) : GO_S;
    setText(countdown, seconds >= GO_S ? "" : seconds >= 0 ? "Go!" : String(Math.ceil(-seconds)));
    card.hidden = !race || race.startTick === dismissed;
    if (!race) return;
    const road = traffic.road(race.road);
    setText(title, road ? roadName(road) : race.road);
    const isOver = race.standings.every(({ seconds }) => typeof seconds === "number");
    setText(state, `${counted(race.laps, "lap")} · ${isOver ? "Result" : minutesAndSeconds(Math.max(seconds, 0))}`);
    const picked = wheel.car?.id;
    if (race === shown[0] && picked === shown[1]) return;
    shown = [race, picked];
    const lines = race.standings.map(
      (standing, index) =>
        (index < MOST_LISTED || standing.car === picked) && line(traffic, race, standing, index + 1, picked),
    );
    fill(order, ...lines);
  }

  railway.subscribe(({ type }) => ["welcome", "raceChanged", "raceEnded"].includes(type) && show());
  const timer = setInterval(show, 100);
  signal.addEventListener("abort", () => clearInterval(timer));
  return [card, countdown];
}

function line({ cars }: Traffic, race: Race, standing: Standing, place: number, picked: string | undefined) {
  const car = cars.get(standing.car);
  return el(
    "li",
    { className: standing.car === picked ? "own" : "" },
    swatch(paintOf(car ?? { id: standing.car }), String(place)),
    el("span", { className: "text" }, car ? carName(car) : standing.car),
    el("small", {}, standingInWords(race, standing)),
  );
}

/** Its time, once it has finished. */
function standingInWords({ laps: all }: Race, { laps, seconds }: Standing): string {
  if (typeof seconds !== "number") return `Lap ${Math.min(laps + 1, all)}/${all}`;
  const hundredths = Math.round(seconds * 100);
  return `${minutesAndSeconds(hundredths / 100)}.${String(hundredths % 100).padStart(2, "0")}`;
}
