// The full builder's panel, which takes the cab's place.

import { limiting, signalling } from "../building/signal-tools";
import { nodeOf } from "../building/sites";
import { branching, joining, planting, raising, removing } from "../building/tools";
import type { Workshop } from "../building/workshop";
import type { Node, SceneryKind } from "../protocol";
import type { Tool } from "../state/pointer";
import { capitalized, counted, objectionInWords } from "../state/words";
import { liftButton } from "./crossings";
import { confirmThen, form, openDialog } from "./dialog";
import { box, button, el, field, fill, hint, iconButton, setAttribute } from "./dom";
import type { IconName } from "./icons";
import { openNewRoad } from "./new-road";
import type { Palette } from "./palette";
import { inDegrees, inMetres, sizeField, sizeInput } from "./sizes";
import { askSpeedLimit } from "./speed-limit";
import { attempt, toast } from "./toasts";

export const SCENERY = ["tree", "house", "platform"] as const satisfies SceneryKind[];

const TURN = Math.PI / 6;

export function bench(workshop: Workshop, palette: Palette): HTMLElement {
  const { session, builder, pointer } = workshop;
  const { railway } = session;
  /** A button that works at the working end first puts down any tool, which would hide the ghost. */
  const action = (icon: IconName, caption: string, name: string, act: () => unknown) => {
    const element = iconButton(icon, caption, () => {
      pointer.hold(undefined);
      act();
    });
    return Object.assign(element, { ariaLabel: name, title: name });
  };
  const quick = (["left", "straight", "right"] as const).map((shape) =>
    action(shape, capitalized(shape), `Lay ${shape}`, () => builder.lay(palette.choiceOf(shape))),
  );
  const steps = box(
    "steps",
    ...quick,
    action("backspace", "Back", "Back", () => builder.back()),
    iconButton("undo", "Undo", () => builder.edit({ type: "undo" })),
    iconButton("redo", "Redo", () => builder.edit({ type: "redo" })),
  );
  const tool = (icon: IconName, make: () => Tool) =>
    toolButton(workshop, make, (use, name) => iconButton(icon, name, use));
  const kit = box(
    "kit",
    action("loop", "Close loop", "Close loop", () => builder.closeLoop()),
    tool("join", () => joining(railway, builder)),
    tool("turnout", () => branching(builder)),
    tool("height", () => raising(railway, (joint) => askHeight(workshop, joint))),
    tool("signal", () => signalling(railway, builder)),
    tool("limit", () => limiting(railway, (piece) => askSpeedLimit(session, piece))),
    liftButton(workshop),
    action("road", "Road", "Road", () => openNewRoad(workshop)),
    tool("rubber", () => removing(railway, builder)),
    ...SCENERY.map((kind) => tool(kind, () => planting(railway, builder, kind))),
    action("bin", "Clear", "Clear", () => askToClear(workshop)),
    action("toy", "Toy", "Toy mode", () => builder.setMode("toy")),
  );
  // As a form, so that Enter in a size lays the piece.
  const onsubmit = (event: SubmitEvent) => {
    event.preventDefault();
    pointer.hold(undefined);
    void builder.lay();
  };
  const lay = el("button", { className: "primary", title: "Lay the ghost" }, "Lay");
  const piece = el("form", { className: "piece", onsubmit }, palette.fields, lay);
  const panel = el("section", { className: "bench panel", ariaLabel: "Builder" }, palette.shelf, piece, steps, kit);

  builder.onMode((mode) => {
    if (mode !== "build" || palette.isStocked) return;
    void attempt(async () => palette.stock(await session.api.shapes(), () => pointer.hold(undefined)));
  });
  return panel;
}

/** It takes up a fresh tool, shows that this is in hand, and puts it down again. */
export function toolButton(
  { pointer, builder }: Workshop,
  make: () => Tool,
  render: (onclick: () => void, name: string) => HTMLElement,
): HTMLElement {
  const { name = "" } = make();
  const element = render(() => {
    builder.dismiss();
    pointer.hold(pointer.held?.name === name ? undefined : make());
  }, capitalized(name));
  pointer.subscribe(() => setAttribute(element, "aria-pressed", pointer.held?.name === name));
  return element;
}

/** Over the railway: why the ghost is red and the ways past, or else what to do next. */
export function advice(workshop: Workshop): HTMLElement[] {
  const { session, builder, ghost, pointer } = workshop;
  const words = el("div", { className: "advice panel", role: "status" });
  const heading = box("advice panel bearing");
  let [shown, bare]: [string | undefined, string | undefined] = [undefined, undefined];

  const show = () => {
    const { mode, site, busy } = builder;
    const { change, problem, ways = [] } = (mode === "build" && ghost.shown) || {};
    const isIdle = mode === "build" && !pointer.held;
    const objection = change && problem && objectionInWords(session.railway, change, problem);
    const text = objection || (isIdle && !site && "Point at an open end, or at bare ground");
    // Buttons that were made anew at each preview would lose a press.
    const content = JSON.stringify([text, ways]);
    if (content !== shown) {
      shown = content;
      const offers = ways.map(({ meeting, edit }) =>
        button(capitalized(meeting), () => pointer.work(() => builder.edit(edit))),
      );
      fill(words, text && el("span", { className: problem ? "warning" : "" }, text), ...offers);
    }
    const place = isIdle && site && !nodeOf(site) && "position" in site ? String(site.position) : undefined;
    if (place === bare || (place && busy)) return;
    bare = place;
    fill(heading, ...(place ? headingControls(workshop) : []));
  };
  for (const source of [builder, ghost, pointer]) source.subscribe(show);
  return [words, heading];
}

function headingControls({ builder }: Workshop): HTMLElement[] {
  const turnTo = (heading = 0) =>
    builder.site && "position" in builder.site && builder.moveTo({ ...builder.site, heading });
  const start = builder.site && "heading" in builder.site ? builder.site.heading : 0;
  const heading = sizeField("Heading", inDegrees, start, turnTo);
  const turn = () => {
    const input = heading.querySelector("input");
    if (!input) return;
    input.valueAsNumber = Math.round((input.valueAsNumber || 0) + TURN / inDegrees.worth) % 360;
    void turnTo(input.valueAsNumber * inDegrees.worth);
  };
  return [el("strong", {}, "New track"), heading, iconButton("turn", "Turn", turn)];
}

function askHeight({ builder }: Workshop, { objId: node, position: [, present = 0] }: Node): void {
  const height = Object.assign(sizeInput(inMetres, present), { required: true, autofocus: true });
  const set = async () =>
    (await builder.edit({ type: "setHeight", node, height: height.valueAsNumber })) && dialog.close();
  const dialog = openDialog(
    "Height of the joint",
    form("Set", set, field("Height, m", height), hint("The track on both sides slopes to it.")),
  );
  height.select();
}

function askToClear({ session, builder }: Workshop): void {
  const counts = { train: session.railway.trains.size, car: session.railway.traffic.cars.size };
  const known = Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : []));
  const movers = session.area ? ["all trains", "cars"] : known;
  const clear = async () =>
    (await builder.edit({ type: "clear", trains: movers.length > 0 })) && toast("Cleared. Undo brings it back.");
  const trains = movers.length > 0 ? `, with ${movers.join(" and ")}` : "";
  confirmThen("Clear", `Everybody's track, roads and scenery will be lifted${trains}. Undo brings it all back.`, clear);
}
