// A dispatcher's dialog: names tracks as places for wagons.

import type { Session } from "../network/session";
import type { Spot, SpotKind } from "../protocol";
import type { Pointer } from "../state/pointer";
import type { Railway } from "../state/railway";
import { capitalized, freeId } from "../state/words";
import { confirmThen, form, keepShowing, openDialog, section } from "./dialog";
import { box, button, el, field, fill, hint, row, select } from "./dom";

const KINDS = [
  ["industry", "Industry: goods wagons"],
  ["yard", "Yard: any wagon"],
  ["platform", "Platform: coaches"],
] as const;

export function openSpots(session: Session, pointer: Pointer): void {
  const { railway } = session;
  const pointOut = (spot: Spot) => {
    dialog.close();
    const add = (edge: string) =>
      session.order({ type: "setSpot", spot: { ...spot, edges: [...new Set([...spot.edges, edge])] }, spread: true });
    pointer.hold({
      prompt: `Point at the track for ${spot.name}`,
      find(aim) {
        const place = aim.track();
        return place && { position: place.position, use: () => add(place.edge) };
      },
    });
  };
  const line = (spot: Spot) => {
    const remove = () => session.order({ type: "removeSpot", spot: spot.id });
    const ask = () => confirmThen("Remove", `${spot.name} will be plain track again.`, remove);
    const extend = button("Add track", () => pointOut(spot));
    return row(spot.name, capitalized(spot.kind ?? "industry"), extend, button("Remove", ask));
  };

  const name = el("input", { required: true, maxLength: 60 });
  const kind = select<SpotKind>(KINDS, "industry");
  const make = async () =>
    pointOut({ id: freeId(name.value, [...railway.spots.keys()]), name: name.value, kind: kind.value(), edges: [] });
  const fields = box("stack", field("Name", name), field("Kind", kind.element));
  const list = el("ul", { className: "or-none" });
  const dialog = openDialog(
    "Spots",
    form("Point at its track", make, hint("A spot reaches to the next turnout or buffer stop."), fields),
    section("On this layout", list),
  );
  keepShowing(dialog, railway, ["spotChanged", "spotRemoved"], () =>
    fill(list, ...[...railway.spots.values()].map(line)),
  );
}

/** A list of the layout's spots that acts on a choice at once; nothing if it has none. */
export function spotChooser({ spots }: Railway, label: string, choose: (spot: Spot) => unknown): HTMLElement | false {
  const options = [...spots.values()].map(({ id, name }) => new Option(name, id));
  const chooser = el("select", { ariaLabel: label }, new Option(`${label}…`, ""), ...options);
  chooser.onchange = () => {
    const spot = spots.get(chooser.value);
    chooser.value = "";
    if (spot) choose(spot);
  };
  return spots.size > 0 && chooser;
}
