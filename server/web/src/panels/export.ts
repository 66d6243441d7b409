// Saves the layout as a file, in any of the formats that the server writes.

import type { ExportFormat } from "../network/api";
import type { Session } from "../network/session";
import { capitalized } from "../state/words";
import { openDialog } from "./dialog";
import { el, field, fill, hint, iconButton, row } from "./dom";
import { attempt } from "./toasts";

const FORMATS: [ExportFormat, name: string, use: string, isToScale: boolean][] = [
  ["json", "Layout document", "Everything, to load into Highball again", false],
  ["x3d", "X3D scene", "The track and the trains, for a 3D viewer", false],
  ["svg", "SVG plan", "To print", true],
  ["xtc", "XTrackCAD plan", "To build in wood", true],
];
const COMMON_SCALES = ["Z", "N", "TT", "HO", "OO", "S", "O", "O(EU)", "O(Fine)", "G"];
/** A plan ends with its note, which is far shorter than this. */
const NOTE_BYTES = 8192;

export function saveFile(file: Blob, name: string): void {
  const href = URL.createObjectURL(file);
  el("a", { href, download: name }).click();
  // Some browsers read the file only once the member has agreed to save it.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** What an XTrackCAD plan could not hold, as its note lists it. */
async function remarksIn(plan: Blob): Promise<string[]> {
  const note = /\nNOTE [^"\n]*"(.*)"\n/.exec(await plan.slice(-NOTE_BYTES).text())?.[1] ?? "";
  return note.replaceAll('""', '"').split("\\n- ").slice(1);
}

export function openExport({ api, layout, railway }: Session): void {
  const scale = el("input", { value: railway.backdrop.scale ?? "HO", maxLength: 20, autocomplete: "off" });
  const scales = el("datalist", { id: "scales" }, ...COMMON_SCALES.map((name) => new Option(name)));
  scale.setAttribute("list", scales.id);
  const remarks = el("div", { role: "status" });
  const rows = FORMATS.map(([format, name, use, isToScale]) => {
    const save = async () => {
      const file = await api.export(layout, format, (isToScale && scale.value.trim()) || undefined);
      saveFile(file, `${layout}.${format}`);
      fill(remarks, ...(format === "xtc" ? await remarksIn(file) : []).map((remark) => hint(capitalized(remark))));
    };
    return row(
      name,
      use,
      iconButton("download", `Save the ${name}`, () => attempt(save), "bare"),
    );
  });
  openDialog(
    "Export",
    el("ul", { className: "wrapping" }, ...rows),
    field("Model scale, for the plans", scale),
    scales,
    remarks,
  );
}
