// The row of trains above the cab, each with its driver. Cuts of wagons share one list.

import type { Session } from "../network/session";
import type { TrainState } from "../protocol";
import type { Controls } from "../state/controls";
import type { Pointer } from "../state/pointer";
import { changesTrains } from "../state/railway";
import { may } from "../state/roles";
import { drivesItself } from "../state/signalling";
import { hasEngine, trainColour } from "../state/vehicles";
import { counted, trainName } from "../state/words";
import { button, el, fill, hint, iconButton, setAttribute, setText } from "./dom";
import { openTrains, suitableTrain } from "./trains";

export function trainPicker(session: Session, controls: Controls, pointer: Pointer): HTMLElement {
  const { railway } = session;
  const picker = el("div", { className: "picker", role: "group", ariaLabel: "Trains" });
  const cuts = el("select", { ariaLabel: "Cuts of wagons", onchange: () => controls.pick(cuts.value) });
  let chips = new Map<string, HTMLElement>();
  let marked: HTMLElement | undefined;

  function chip(train: TrainState): HTMLElement {
    const properties = { className: "chip", ariaPressed: "false", onclick: () => controls.pick(train.id) };
    const element = el("button", properties, trainName(train), el("small", {}, driverOf(train)));
    element.style.setProperty("--train", trainColour(train));
    return element;
  }

  function driverOf(train: TrainState | undefined): string {
    if (train && drivesItself(train)) return "auto";
    return train?.driver === railway.me?.id ? "you" : (train?.driverName ?? "");
  }

  function build() {
    const trains = [...railway.trains.values()];
    chips = new Map(trains.filter(hasEngine).map((train) => [train.id, chip(train)]));
    const options = trains.filter((train) => !hasEngine(train)).map((cut) => new Option(trainName(cut), cut.id));
    fill(cuts, el("option", { value: "", disabled: true }, counted(options.length, "cut")), ...options);
    cuts.value = "";
    const dispatches = may(railway.me, "dispatcher");
    const addFirst = () => session.order(suitableTrain(trains));
    const isWhole = session.area === null;
    const add = dispatches && isWhole && chips.size === 0 && button("Add a train", addFirst, "primary");
    if (trains.length > 0 || !isWhole) {
      const none = trains.length === 0 && hint("No trains are in view.");
      const more =
        dispatches && iconButton("plus", "Add or remove trains", () => openTrains(session, controls, pointer), "bare");
      fill(picker, none, ...chips.values(), add, options.length > 0 && cuts, more);
    } else {
      fill(picker, hint("There are no trains here yet."), add);
    }
    mark();
  }

  function mark() {
    const picked = controls.train && chips.get(controls.train.id);
    const cut = picked ? "" : (controls.train?.id ?? "");
    if (cuts.value !== cut) cuts.value = cut;
    if (picked === marked) return;
    if (marked) setAttribute(marked, "aria-pressed", false);
    if (picked) setAttribute(picked, "aria-pressed", true);
    picked?.scrollIntoView({ block: "nearest", inline: "nearest" });
    marked = picked;
  }

  railway.subscribe((change) => {
    if (changesTrains(change) || change.type === "me" || change.type === "memberChanged") build();
    if (change.type !== "driverChanged" && change.type !== "autopilotChanged") return;
    const remark = chips.get(change.train)?.lastElementChild;
    if (remark) setText(remark, driverOf(railway.trains.get(change.train)));
  });
  controls.subscribe(mark);
  return picker;
}
