// A dispatcher's dialog: puts trains on the track, and takes them off.

import type { Session } from "../network/session";
import type { Stock } from "../protocol";
import type { Controls } from "../state/controls";
import { capitalized, counted, trainName } from "../state/words";
import { confirmThen, form, openDialog, section } from "./dialog";
import { box, button, el, field, fill, hint, row } from "./dom";
import { attempt } from "./toasts";

const GOODS = ["steam", "boxcar", "tanker", "caboose"];
const READY_MADE = {
  Goods: GOODS,
  Express: ["diesel", "coach", "coach", "coach"],
  Railcar: ["railcar"],
  Shunter: ["shunter"],
};

export function addFirstTrain(session: Session, controls: Controls): void {
  void place(session, controls, "Goods", GOODS);
}

export function openTrains(session: Session, controls: Controls): void {
  const add = async (name: string, consist: string[]) => {
    if (await place(session, controls, name, consist)) dialog.close();
  };
  const offers = Object.entries(READY_MADE).map(([name, consist]) => button(name, () => add(name, consist)));
  const dialog = openDialog(
    "Trains",
    section("Add a train", box("choices", ...offers)),
    el("details", {}, el("summary", {}, "Make up your own"), composer(session, add)),
    section("On the track", roster(session)),
  );
}

/** Numbers the name if it is taken, leaves the server to find room, and picks the new train. */
async function place(session: Session, controls: Controls, wanted: string, consist: string[]): Promise<boolean> {
  const taken = new Set([...session.railway.trains.values()].map(trainName));
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted} ${number}`;
  const id = `train-${Math.random().toString(36).slice(2, 8)}`;
  const vehicles = consist.map((stock, index) => ({ id: `${id}-${index + 1}`, stock }));
  const placed = await session.order({ type: "placeTrain", train: { id, name, vehicles } });
  if (placed) controls.pick(id);
  return placed;
}

function composer(session: Session, add: (name: string, consist: string[]) => Promise<void>): HTMLElement {
  const consist: string[] = [];
  const name = el("input", { value: "Special", required: true, maxLength: 60 });
  const [shelf, madeUp] = [box("choices"), box("consist")];
  const edit = (at: number, remove: number, ...insert: string[]) => {
    consist.splice(at, remove, ...insert);
    fill(madeUp, ...consist.map((stock, index) => button(`${stock} ×`, () => edit(index, 1))));
  };
  void attempt(async () => {
    const stock = await session.api.stock();
    const offer = ({ id, description }: Stock) =>
      el("button", { type: "button", title: description, onclick: () => edit(consist.length, 0, id) }, capitalized(id));
    fill(shelf, ...stock.map(offer));
  });
  const guide = hint("Choose its vehicles, front first.");
  return form("Put it on the track", () => add(name.value, consist), guide, shelf, madeUp, field("Name", name));
}

function roster(session: Session): HTMLElement {
  const rows = [...session.railway.trains.values()].map((train) => {
    const remove = async () => {
      if (await session.order({ type: "removeTrain", train: train.id })) line.remove();
    };
    const ask = () => confirmThen("Remove", `${trainName(train)} will be taken off the track.`, remove);
    const line = row(trainName(train), counted(train.vehicles.length, "vehicle"), button("Remove", ask));
    return line;
  });
  return el("ul", {}, ...rows);
}
