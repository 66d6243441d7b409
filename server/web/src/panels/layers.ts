// Chooses which of a plan's layers this screen shows.

import type { Railway } from "../state/railway";
import { counted } from "../state/words";
import { keepShowing, openDialog } from "./dialog";
import { box, button, el, fill, hint, toggle } from "./dom";

export function openLayers(railway: Railway): void {
  const list = box("stack layers");
  const names = () => railway.backdrop.layers?.map(({ name }) => name) ?? [];
  const show = () => {
    const contents = contentsOf(railway);
    const entries = names().map((layer) => {
      const choice = toggle(layer, railway.shows({ layer }), ({ checked }) => railway.showLayers([layer], checked));
      return el("div", {}, choice, hint(contents(layer)));
    });
    fill(list, ...entries);
  };
  const all = (label: string, shown: boolean) =>
    button(label, () => {
      railway.showLayers(names(), shown);
      show();
    });
  const dialog = openDialog(
    "Layers",
    hint("Only this screen changes. Trains run on a hidden layer's track all the same."),
    box("choices", all("Show all", true), all("Hide all", false)),
    list,
  );
  keepShowing(dialog, railway, ["track"], show);
}

/** Gives what says in words what a layer holds. */
function contentsOf({ track, backdrop: { outlines = [], labels = [] } }: Railway): (layer: string) => string {
  const pieces = [...new Map(track?.edges.map((edge) => [edge.piece, edge])).values()];
  const tallies = Object.entries({ piece: pieces, outline: outlines, label: labels }).map(([noun, parts]) => {
    const counts = new Map<unknown, number>();
    for (const { layer } of parts) counts.set(layer, (counts.get(layer) ?? 0) + 1);
    return { noun, counts };
  });
  return (layer) =>
    tallies.flatMap(({ noun, counts }) => (counts.has(layer) ? counted(counts.get(layer) ?? 0, noun) : [])).join(" · ");
}
