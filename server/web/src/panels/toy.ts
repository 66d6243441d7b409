// Toy mode: building and playing with pictures alone. Each button still has a name, for those who hear the page.

import type { Choice } from "../building/builder";
import { planting, removing } from "../building/tools";
import type { Workshop } from "../building/workshop";
import type { Go } from "../network/link";
import type { Controls } from "../state/controls";
import type { Tool } from "../state/pointer";
import { capitalized, objectionInWords } from "../state/words";
import { SCENERY, toolButton } from "./bench";
import { openDialog } from "./dialog";
import { box, el, fill, setAttribute } from "./dom";
import { createEmptyLayout, mayCreateLayouts } from "./new-layout";
import { attempt, toast } from "./toasts";
import { type PictureName, toyPicture } from "./toy-pictures";
import { addToyTrain } from "./trains";

/** Eight curves make a circle that is three straights across, so a figure of eight crosses in the middle of a piece. */
const CURVE = { radius: 30, angle: Math.PI / 4 };
const PIECES = {
  left: { shape: "left", ...CURVE },
  straight: { shape: "straight", length: 20 },
  right: { shape: "right", ...CURVE },
} satisfies Record<string, Choice>;
/** In m/s. */
const TOY_SPEED = 12;

function pictureButton(picture: PictureName, name: string, onclick: () => void): HTMLButtonElement {
  return el("button", { className: "toy-button", ariaLabel: name, title: name, onclick }, toyPicture(picture));
}

export function toyPiece(shape: keyof typeof PIECES): Choice {
  return PIECES[shape];
}

/** The buttons over the railway, and those under the thumbs. */
export function toyBox(workshop: Workshop, controls: Controls, go: Go): { corners: HTMLElement; pad: HTMLElement } {
  const { session, builder, pointer } = workshop;
  const { railway } = session;
  /** A refusal shakes the button, since its words may not be read. */
  const action = (picture: PictureName, name: string, act: () => Promise<boolean>) => {
    const element = pictureButton(picture, name, async () => {
      pointer.hold(undefined);
      if (!(await act())) element.classList.add("refused");
    });
    element.onanimationend = () => element.classList.remove("refused");
    return element;
  };
  const tool = (picture: PictureName, make: () => Tool) =>
    toolButton(workshop, make, (onclick, name) => pictureButton(picture, name, onclick));

  const clear = () => builder.edit({ type: "clear", trains: true });
  const startAfresh = async () => {
    const isBare =
      railway.track?.edges.length === 0 &&
      !railway.track.scenery?.length &&
      railway.traffic.roads.length + railway.traffic.cars.size === 0;
    if (isBare || (await clear())) await session.order({ type: "setLook", look: "toy" });
  };
  const fresh = () =>
    mayCreateLayouts()
      ? attempt(() => createEmptyLayout("Toy railway", "toy", go))
      : askInPictures("Start a new layout here?", "fresh", startAfresh);
  const corners = box(
    "toy-corners",
    box(
      "toy-shelf",
      pictureButton("door", "Leave toy mode", () => builder.setMode("drive")),
      pictureButton("fresh", "New layout", fresh),
      pictureButton("bin", "Clear", () => askInPictures("Clear everything?", "bin", clear)),
      action("undo", "Undo", () => builder.edit({ type: "undo" })),
    ),
    box(
      "toy-shelf",
      ...SCENERY.map((kind) => tool(kind, () => planting(railway, builder, kind))),
      tool("rubber", () => removing(railway, builder)),
    ),
  );

  const pieces = box(
    "toy-row",
    ...(["left", "straight", "right"] as const).map((shape) =>
      action(shape, capitalized(shape), () => builder.lay(PIECES[shape])),
    ),
  );
  const others = box(
    "toy-row",
    action("back", "Back", () => builder.back()),
    action("loop", "Close my loop", () => builder.closeLoop()),
    action("train", "Add a train", () => addToyTrain(session, controls)),
    goButton(controls),
  );
  builder.subscribe(() => {
    for (const piece of pieces.children) setAttribute(piece, "aria-disabled", !builder.site && !builder.busy);
  });
  const pad = el("section", { className: "toy-pad", ariaLabel: "Toy" }, pieces, waysPast(workshop), others);
  return { corners, pad };
}

/** Takes the place of the three pieces while one of them would cross track. */
function waysPast({ session, builder, ghost }: Workshop): HTMLElement {
  const row = el("div", { className: "toy-row ways", role: "group", ariaLabel: "Track is in the way" });
  let shown: string | undefined;
  ghost.subscribe(() => {
    const { change, problem, ways = [] } = (builder.mode === "toy" && ghost.shown) || {};
    if (change && problem && ways.length === 0) toast(objectionInWords(session.railway, change, problem), "refusal");
    if (JSON.stringify(ways) === shown) return;
    shown = JSON.stringify(ways);
    const offers = ways.map(({ meeting, edit }) =>
      pictureButton(meeting, capitalized(meeting), () => builder.edit(edit)),
    );
    fill(row, ...offers, offers.length > 0 && pictureButton("no", "Neither", () => builder.dismiss()));
  });
  return row;
}

/** A train that has run out of track sets off the other way. */
function goButton(controls: Controls): HTMLElement {
  const isRunning = () => Boolean(controls.train?.throttle) && !controls.train?.blocked;
  const element = pictureButton("go", "Go", () => {
    if (isRunning()) return controls.act("stop");
    if (controls.train?.blocked) controls.setReversed(!controls.reversed);
    controls.setShunting(false);
    controls.setThrottle(TOY_SPEED);
    controls.act("horn");
  });
  const show = () => {
    const name = isRunning() ? "Stop" : "Go";
    element.disabled = !controls.train;
    if (element.title === name) return;
    element.title = name;
    setAttribute(element, "aria-label", name);
    fill(element, toyPicture(isRunning() ? "stop" : "go"));
  };
  controls.subscribe(show);
  return element;
}

function askInPictures(question: string, picture: PictureName, act: () => Promise<unknown>): void {
  const yes = pictureButton("yes", "Yes", () => {
    dialog.close();
    void act();
  });
  const lost = box("toy-question", ...(["oval", "engine", "arrow", picture] as const).map(toyPicture));
  const dialog = openDialog(
    question,
    lost,
    box(
      "toy-row",
      pictureButton("no", "No", () => dialog.close()),
      yes,
    ),
  );
  dialog.classList.add("toy-dialog");
}
