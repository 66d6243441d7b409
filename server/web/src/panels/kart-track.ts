// Turns SuperTuxKart's files, dropped or chosen, into a road on the layout that is on show.

import { base64Of, type KartFiles, kartFilesAmong, markupOf, offsetBeside } from "../building/kart-files";
import { extentOf, isEmpty, union } from "../map/extent";
import { roadExtent } from "../map/roads";
import { Refusal } from "../network/api";
import type { Session } from "../network/session";
import { groundLevel } from "../overlay/surface";
import { roadName } from "../state/cars";
import { may } from "../state/roles";
import { freeName, randomId } from "../state/words";
import { closeDialogs, form, openDialog } from "./dialog";
import { el, field, fileButton, hint, row, toggle } from "./dom";
import { problemList } from "./import-report";
import { attempt, toast } from "./toasts";

/** As much as the server takes. */
const MOST_BYTES = 16 * 2 ** 20;

/** The files of the dialog that was opened last. While it is open, the other file may follow by itself. */
let offered: { files: KartFiles; dialog: HTMLDialogElement } | undefined;

export function kartTrackButton(session: Session, label = "Import a SuperTuxKart track"): HTMLElement {
  return fileButton(label, (files) =>
    attempt(async () => {
      if (!(await offerKartTrack(files, session))) throw new Error("that is neither a quads.xml nor a graph.xml");
    }),
  );
}

/** Resolves to whether any of the files was SuperTuxKart's. */
export async function offerKartTrack(given: File[], session: Session | undefined): Promise<boolean> {
  const found = await kartFilesAmong(given);
  if (!found.quads && !found.graph) return false;
  if (!session) throw new Error("a SuperTuxKart track becomes a road: open a layout, and drop it there");
  if (!may(session.railway.me, "builder")) throw new Error("only a builder or an owner can import a road");

  const files = { ...(offered?.dialog.open ? offered.files : {}), ...found };
  const { quads, graph } = files;
  closeDialogs();
  const dialog = openDialog(
    "Import a road",
    el(
      "ul",
      { className: "wrapping" },
      row("Quads", quads?.name ?? "Still needed: the track's quads.xml"),
      row("Graph", graph?.name ?? "None, so the quads make one loop"),
    ),
    !(quads && graph) && kartTrackButton(session, `Choose ${quads ? "graph" : "quads"}.xml, or drop it here`),
    quads && importing(session, quads, graph),
  );
  offered = { files, dialog };
  return true;
}

function importing({ api, layout, railway }: Session, quads: File, graph: File | undefined): HTMLElement {
  const { track, traffic } = railway;
  const built = union([extentOf(track ?? { edges: [] }), ...traffic.roads.map(roadExtent)]);
  const name = el("input", { value: freeName("Kart track", new Set(traffic.roads.map(roadName))), maxLength: 60 });
  const choices = { beside: true, reverse: false };
  const choice = (key: keyof typeof choices, label: string) =>
    toggle(label, choices[key], ({ checked }) => {
      choices[key] = checked;
    });

  const send = async () => {
    const bytes = quads.size + (graph?.size ?? 0);
    if (bytes > MOST_BYTES) throw new Error("a road's files may have 16 MiB together");
    const [quadsXml, graphXml] = [await base64Of(quads), graph && (await base64Of(graph))];
    const offset = choices.beside ? offsetBeside(await markupOf(quads), built, groundLevel(track)) : undefined;
    const road = { quadsXml, graphXml, offset, reverse: choices.reverse, name: name.value.trim() || undefined };
    try {
      await api.putRoad(layout, randomId("road"), road);
      closeDialogs();
      toast(`${road.name ?? "The road"} is laid. Add cars under Roads and cars, in the menu.`);
    } catch (error) {
      if (!(error instanceof Refusal) || error.passing) throw error;
      openDialog("This road cannot be laid", problemList(error.problems.length ? error.problems : [error.problem]));
    }
  };
  return form(
    "Import",
    send,
    field("Name", name),
    choice("beside", isEmpty(built) ? "Stand it on the ground" : "Put it beside what is built"),
    choice("reverse", "Drive it the other way round"),
    hint("Undo, in the builder, lifts it again."),
  );
}
