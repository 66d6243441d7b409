// A dispatcher's dialog: the club's own types of vehicle.

import type { Session } from "../network/session";
import type { Stock } from "../protocol";
import { axlesInWords, parseAxles } from "../state/axles";
import { BODIES, bodyOf, liveryOf } from "../state/vehicles";
import { counted, freeId } from "../state/words";
import { confirmThen, form, keepShowing, openDialog } from "./dialog";
import { box, button, el, field, fill, hint, row, select, swatch } from "./dom";
import { attempt } from "./toasts";

export function stockName(stock: Stock): string {
  const name = stock.builtIn ? BODIES[bodyOf({ ...stock, stock: stock.id })].word : stock.description;
  return stock.number ? `${name} ${stock.number}` : name;
}

export function openRoster(session: Session): void {
  const list = el("ul", { className: "or-none" });
  let roster: Stock[] = [];
  const line = (stock: Stock) => {
    const remove = () => session.order({ type: "removeStock", stock: stock.id });
    const ask = () => confirmThen("Remove", `${stockName(stock)} will be taken off the roster.`, remove);
    const change = button("Change", () => openEditor(session, roster, stock));
    const remark = `${stock.length} m, ${counted(stock.axles.length, "axle")}`;
    const element = row(stockName(stock), remark, change, button("Remove", ask));
    element.prepend(swatch(liveryOf(stock), ""));
    return element;
  };
  const add = button("Add a vehicle", () => openEditor(session, roster), "primary");
  add.disabled = true;
  const dialog = openDialog("Roster", hint("The club's own stock, beside the built-in types."), list, add);
  keepShowing(dialog, session.railway, ["stockChanged"], () =>
    attempt(async () => {
      roster = await session.api.stock(session.layout);
      fill(list, ...roster.filter(({ builtIn }) => !builtIn).map(line));
      add.disabled = false;
    }),
  );
}

function openEditor(session: Session, roster: Stock[], old?: Stock): void {
  const builtIn = roster.filter((stock) => stock.builtIn);
  const model = builtIn.find(({ id }) => id === (old ? bodyOf(old) : "boxcar"));
  const look = select(
    builtIn.map((stock) => [stock, stockName(stock)] as const),
    model,
  );
  const name = el("input", { required: true, maxLength: 60, value: old?.description ?? "" });
  const number = el("input", { maxLength: 16, value: old?.number ?? "" });
  const colour = el("input", { type: "color", value: old ? liveryOf(old) : "#2a7fb8" });
  const length = el("input", { type: "number", min: "0.1", max: "500", step: "any", required: true });
  const axles = el("input", { required: true });
  const powered = el("input", { type: "checkbox", role: "switch" });

  /** Until the member writes the axles out, they stretch with the length. */
  let pattern: Stock | undefined;
  const startFrom = (stock: Stock | undefined) => {
    pattern = stock;
    if (stock)
      [length.valueAsNumber, axles.value, powered.checked] = [stock.length, axlesInWords(stock.axles), stock.powered];
  };
  look.element.onchange = () => startFrom(look.value());
  length.oninput = () => {
    if (pattern && length.valueAsNumber > 0)
      axles.value = axlesInWords(pattern.axles, length.valueAsNumber / pattern.length);
  };
  axles.oninput = () => startFrom(undefined);
  startFrom(old ?? model);

  const save = async () => {
    const stock = {
      id:
        old?.id ??
        freeId(
          `${name.value} ${number.value}`,
          roster.map(({ id }) => id),
        ),
      name: name.value,
      number: number.value || undefined,
      look: look.value()?.id,
      colour: colour.value,
      length: length.valueAsNumber,
      powered: powered.checked,
      axles: parseAxles(axles.value),
    };
    if (await session.order({ type: "setStock", stock })) dialog.close();
  };
  const fields = [
    box("inline", field("Name", name), field("Number", number)),
    box("inline", field("Look", look.element), field("Colour", colour)),
    box("inline", field("Length in metres", length), field("Axles", axles)),
    hint("Axles are in metres from the front. Join those of one bogie with +."),
    el("label", { className: "toggle" }, el("span", {}, "It has an engine"), powered),
  ];
  const dialog = openDialog(old ? stockName(old) : "A new vehicle", form("Save", save, ...fields));
}
