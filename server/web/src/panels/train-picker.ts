// The row of trains above the cab, each with its driver.

import { trainColour } from "../map/colours";
import type { Session } from "../network/session";
import type { TrainState } from "../protocol";
import type { Controls } from "../state/controls";
import { may } from "../state/roles";
import { trainName } from "../state/words";
import { button, el, fill, hint, iconButton, setAttribute, setText } from "./dom";
import { addFirstTrain, openTrains } from "./trains";

export function trainPicker(session: Session, controls: Controls): HTMLElement {
  const { railway } = session;
  const picker = el("div", { className: "picker", role: "group", ariaLabel: "Trains" });
  let chips = new Map<string, HTMLElement>();
  let marked: HTMLElement | undefined;

  function chip(train: TrainState): HTMLElement {
    const properties = { className: "chip", ariaPressed: "false", onclick: () => controls.pick(train.id) };
    const element = el("button", properties, trainName(train), el("small", {}, driverOf(train)));
    element.style.setProperty("--train", trainColour(train));
    return element;
  }

  function driverOf(train: TrainState | undefined): string {
    return train?.driver === railway.me?.id ? "you" : (train?.driverName ?? "");
  }

  function build() {
    chips = new Map([...railway.trains.values()].map((train) => [train.id, chip(train)]));
    const dispatches = may(railway.me, "dispatcher");
    if (chips.size > 0) {
      const more =
        dispatches && iconButton("plus", "Add or remove trains", () => openTrains(session, controls), "bare");
      fill(picker, ...chips.values(), more);
    } else {
      const add = dispatches && button("Add a train", () => addFirstTrain(session, controls), "primary");
      fill(picker, hint("There are no trains here yet."), add);
    }
    mark();
  }

  function mark() {
    const picked = controls.train && chips.get(controls.train.id);
    if (picked === marked) return;
    if (marked) setAttribute(marked, "aria-pressed", false);
    if (picked) setAttribute(picked, "aria-pressed", true);
    picked?.scrollIntoView({ block: "nearest", inline: "nearest" });
    marked = picked;
  }

  railway.subscribe((change) => {
    if (change.type === "welcome" || change.type === "trainPlaced" || change.type === "trainRemoved") build();
    if (change.type !== "driverChanged") return;
    const remark = chips.get(change.train)?.lastElementChild;
    if (remark) setText(remark, driverOf(railway.trains.get(change.train)));
  });
  controls.subscribe(mark);
  return picker;
}
