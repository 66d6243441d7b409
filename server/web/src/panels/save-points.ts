// Copies of the whole layout: to make, to put back, and to save as files.

import type { Session } from "../network/session";
import type { SavePoint } from "../protocol";
import { may } from "../state/roles";
import { when } from "../state/words";
import { closeDialogs, confirmThen, form, openDialog } from "./dialog";
import { button, el, field, fill, iconButton, row } from "./dom";
import { saveFile } from "./export";
import { attempt, toast } from "./toasts";

/** Pieces and vehicles together. The server makes no automatic save point of a larger layout. */
const AUTOMATIC_SAVE_SIZE = 50_000;

export function openSavePoints(session: Session): void {
  const { api, layout, railway } = session;
  const list = el("ul", { className: "or-none wrapping" });
  const refresh = async () => {
    const points = await api.savePoints(layout);
    fill(list, ...points.map((point) => pointRow(session, point, refresh)));
  };
  const name = el("input", { required: true, maxLength: 60 });
  const save = async () => {
    await api.save(layout, name.value);
    name.value = "";
    await refresh();
  };
  const saving = form("Save now", save, field("Name", name));
  saving.className = "inline";
  openDialog("Save points", may(railway.me, "dispatcher") && saving, list);
  void attempt(refresh);
}

function fateOfPresent({ railway: { track, trains }, summary }: Session): string {
  const pieces = track ? new Set(track.edges.map(({ piece }) => piece)).size : summary.pieces;
  const size = [...trains.values()].reduce((sum, { vehicles }) => sum + vehicles.length, pieces);
  if (size <= AUTOMATIC_SAVE_SIZE) return "The present is saved first.";
  return "This layout is too large to be saved automatically, so the present is lost unless you save it first.";
}

function pointRow(session: Session, point: SavePoint, refresh: () => Promise<void>): HTMLElement {
  const { api, layout, railway } = session;
  const { id, name, time, authorName, automatic } = point;
  const restore = async () => {
    await api.restore(layout, id);
    closeDialogs();
    toast(`Restored ${name}`);
  };
  const askToRestore = () =>
    confirmThen("Restore", `Track, trains and jobs go back to ${when(time)}. ${fateOfPresent(session)}`, restore);
  const remove = () => api.deleteSavePoint(layout, id).then(refresh);
  const askToDelete = () => confirmThen("Delete", `The save point ${name} will be gone for good.`, remove);
  const download = async () => saveFile(await api.savedDocument(layout, id), `${layout} ${name}.json`);
  const owns = may(railway.me, "owner");
  return row(
    name,
    `${when(time)} · ${automatic ? "automatic" : authorName}`,
    owns && button("Restore", askToRestore),
    iconButton("download", "Download", () => attempt(download), "bare"),
    owns && iconButton("bin", "Delete", askToDelete, "bare"),
  );
}
