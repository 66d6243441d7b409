// Copies of the whole layout: to make, to put back, and to save as files.

import type { Session } from "../network/session";
import type { SavePoint } from "../protocol";
import { may } from "../state/roles";
import { counted, when } from "../state/words";
import { closeDialogs, confirmThen, form, openDialog } from "./dialog";
import { button, el, field, fill, iconButton, row } from "./dom";
import { saveFile } from "./export";
import { attempt, toast } from "./toasts";

export function openSavePoints(session: Session): void {
  const { api, layout, railway } = session;
  const list = el("ul", { className: "or-none wrapping save-points" });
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

function bytesInWords(bytes: number): string {
  const [value, unit] = bytes < 1e6 ? [bytes / 1e3, "kilobyte"] : [bytes / 1e6, "megabyte"];
  return value.toLocaleString("en", { style: "unit", unit, maximumFractionDigits: 1 });
}

/** Track and trains are always counted, since it matters when there are none. */
function sizeInWords({ contents, bytes = 0 }: SavePoint): string {
  if (!contents) return bytesInWords(bytes);
  const { pieces, trains, signals, scenery, roads, cars } = contents;
  const others = [
    signals && counted(signals, "signal"),
    scenery && counted(scenery, "scenery item"),
    roads && counted(roads, "road"),
    cars && counted(cars, "car"),
  ];
  return [counted(pieces, "piece"), counted(trains, "train"), ...others, bytesInWords(bytes)]
    .filter(Boolean)
    .join(", ");
}

function pointRow(session: Session, point: SavePoint, refresh: () => Promise<void>): HTMLElement {
  const { api, layout, railway } = session;
  const { id, name, time, authorName, automatic } = point;
  const restore = async () => {
    await api.restore(layout, id);
    closeDialogs();
    toast(`Restored “${name}”`);
  };
  const which = `“${name}” of ${when(time)} (${sizeInWords(point)})`;
  const askToRestore = () =>
    confirmThen("Restore", `The whole layout goes back to ${which}. The present is saved first.`, restore);
  const remove = () => api.deleteSavePoint(layout, id).then(refresh);
  const askToDelete = () => confirmThen("Delete", `The save point ${which} will be gone for good.`, remove);
  const download = async () => saveFile(await api.savedDocument(layout, id), `${layout} ${name}.json`);
  const owns = may(railway.me, "owner");
  return row(
    name,
    `${when(time)} · ${automatic ? "automatic" : authorName} · ${sizeInWords(point)}`,
    owns && button("Restore", askToRestore),
    iconButton("download", "Download", () => attempt(download), "bare"),
    owns && iconButton("bin", "Delete", askToDelete, "bare"),
  );
}
