// A dispatcher's dialog: puts trains on the track, and takes them off.

import { negate } from "../motion/vector";
import type { Session } from "../network/session";
import type { Command, Stock, Train, TrainState } from "../protocol";
import type { Controls } from "../state/controls";
import type { Pointer, Tool } from "../state/pointer";
import { capitalized, counted, freeId, freeName, randomId, trainName } from "../state/words";
import { confirmThen, form, keepShowing, openDialog, section } from "./dialog";
import { box, button, el, field, fill, hint, row, select } from "./dom";
import { openRoster, stockName } from "./roster";
import { attempt } from "./toasts";

/** What a train is made up from. */
type Kind = Pick<Stock, "id" | "powered" | "number">;
type Position = Pick<Train, "edge" | "spot" | "around" | "isAtoB">;

const behind = (engine: string, ...wagons: string[]): Kind[] =>
  [engine, ...wagons].map((id, index) => ({ id, powered: index === 0 }));

const READY_MADE = {
  Goods: behind("steam", "boxcar", "tanker", "caboose"),
  Express: behind("diesel", "coach", "coach", "coach"),
  Railcar: behind("railcar"),
  Shunter: behind("shunter"),
};

const TOY_TRAIN = behind("steam", "tanker", "caboose");
const METRES_A_VEHICLE = 40;

/** The server chooses what suits the track. The train has no name, so its id has to read like one. */
export function suitableTrain(others: Iterable<TrainState>): Command {
  const taken = [...others].map(({ id }) => id.toLowerCase());
  return { type: "placeSuitableTrain", train: capitalized(freeId("local", taken)) };
}

/** As long a train as leaves it room to run. */
export function addToyTrain(session: Session, controls: Controls): Promise<boolean> {
  const { track, trains } = session.railway;
  const metres = (track?.edges.reduce((sum, { length }) => sum + length, 0) ?? 0) / (trains.size + 1);
  const consist = TOY_TRAIN.slice(0, Math.max(Math.floor(metres / METRES_A_VEHICLE), 1));
  return place(session, controls, "Puffer", consist, {});
}

export function openTrains(session: Session, controls: Controls, pointer: Pointer): void {
  const spots = [...session.railway.spots.values()].map(({ id, name }) => [id, `In ${name}`] as const);
  const where = select<string>([["", "Where I point"], ...spots], "");
  const add = async (name: string, consist: Kind[]) => {
    const put = (position: Position) => place(session, controls, name, consist, position);
    const spot = where.value();
    if (spot && !(await put({ spot }))) return;
    dialog.close();
    if (!spot) pointer.hold(placing(name, put));
  };
  const offers = Object.entries(READY_MADE).map(([name, consist]) => button(name, () => add(name, consist)));
  const [shelf, list] = [box("choices"), el("ul", { className: "or-none" })];
  const { element, offer } = composer(shelf, add);
  const roster = button("The club's own stock…", () => openRoster(session), "quiet");
  const dialog = openDialog(
    "Trains",
    section("Add a train", spots.length > 0 && field("Where", where.element), box("choices", ...offers)),
    el("details", {}, el("summary", {}, "Make up your own"), box("stack", element, roster)),
    section(session.area ? "In view" : "On the track", list),
  );
  const { api, layout, railway } = session;
  keepShowing(dialog, railway, ["stockChanged"], () =>
    attempt(async () => fill(shelf, ...(await api.stock(layout)).map(offer))),
  );
  keepShowing(dialog, railway, ["trainPlaced", "trainRemoved", "coupled", "uncoupled", "cameAndWent"], () =>
    fill(list, ...trainRows(session)),
  );
}

function placing(name: string, put: (position: Position) => Promise<boolean>): Tool {
  let isAtoB = true;
  const turnRound = async () => {
    isAtoB = !isAtoB;
    return false;
  };
  return {
    get prompt() {
      return `Point at the track for ${name || "the train"}${isAtoB ? "" : ", turned round"}`;
    },
    find(aim) {
      const place = aim.track();
      if (!place) return undefined;
      const { edge, ess, position, along } = place;
      return { position, arrow: isAtoB ? along : negate(along), use: () => put({ edge, around: ess, isAtoB }) };
    },
    options: { "Turn round": turnRound, Anywhere: () => put({}) },
  };
}

/** Numbers the name if it is taken, and the wagons so that a switch list can tell them apart. Picks the new train. */
async function place(session: Session, controls: Controls, wanted: string, consist: Kind[], position: Position) {
  const trains = [...session.railway.trains.values()];
  const taken = new Set(trains.map(trainName));
  const stem = wanted || (consist.some(({ powered }) => powered) ? "Special" : undefined);
  const name = stem && freeName(stem, taken);

  const numbers = new Set([...trains.flatMap(({ vehicles }) => vehicles), ...consist].map(({ number }) => number));
  let last = 0;
  const freeNumber = () => {
    do last++;
    while (numbers.has(String(last)));
    return String(last);
  };
  const id = randomId("train");
  const vehicles = consist.map(({ id: stock, powered, number }, index) => ({
    id: `${id}-${index + 1}`,
    stock,
    number: powered || number ? undefined : freeNumber(),
  }));
  const placed = await session.order({ type: "placeTrain", train: { id, name, vehicles, ...position } });
  if (placed) controls.pick(id);
  return placed;
}

/** The form, and what makes a button for its shelf. */
function composer(shelf: HTMLElement, add: (name: string, consist: Kind[]) => Promise<void>) {
  const consist: Stock[] = [];
  const name = el("input", { placeholder: "Optional", maxLength: 60 });
  const madeUp = box("consist");
  const edit = (at: number, remove: number, ...insert: Stock[]) => {
    consist.splice(at, remove, ...insert);
    fill(madeUp, ...consist.map((stock, index) => button(`${stockName(stock)} ×`, () => edit(index, 1))));
  };
  const offer = (stock: Stock) =>
    el(
      "button",
      { type: "button", title: stock.description, onclick: () => edit(consist.length, 0, stock) },
      stockName(stock),
    );
  const finish = async () => {
    if (consist.length === 0) throw new Error("choose at least one vehicle");
    await add(name.value.trim(), consist);
  };
  const guide = hint("Choose its vehicles, front first.");
  return { element: form("Put it on the track", finish, guide, shelf, madeUp, field("Name", name)), offer };
}

function trainRows(session: Session): HTMLElement[] {
  return [...session.railway.trains.values()].map((train) => {
    const remove = () => session.order({ type: "removeTrain", train: train.id });
    const ask = () => confirmThen("Remove", `${trainName(train)} will be taken off the track.`, remove);
    return row(trainName(train), counted(train.vehicles.length, "vehicle"), button("Remove", ask));
  });
}
