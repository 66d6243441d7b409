// SuperTuxKart's quads.xml and graph.xml, known by their content, and where to put the road that they make.

import { type Extent, isEmpty, spanning } from "../../geometry/extent";
import type { Vector } from "../../geometry/vector";
import { t } from "../../text/messages";
import { rootOf } from "../markup";

export type KartFiles = Partial<Record<"quads" | "graph", File>>;

/** In metres, between the layout and a road that is put beside it. */
const ROOM = 40;

export async function base64Of(file: Blob): Promise<string> {
  return btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
}

/** Leaves out any other file. */
export async function kartFilesAmong(files: File[]): Promise<KartFiles> {
  const found: KartFiles = {};
  for (const file of files) {
    const root = await rootOf(file);
    if (root !== "quads" && root !== "graph") continue;
    if (found[root]) throw new Error(t("kart-twice", { one: found[root].name, other: file.name }));
    found[root] = file;
  }
  return found;
}

/** What puts a track to the east of an extent, with its lowest point at `level`. Its faults are for the server to find. */
export function offsetBeside(markup: string, built: Extent, level: number): Vector {
  const points = [...markup.matchAll(/\bp[0-3]\s*=\s*["']([^"':<]*)["']/gi)]
    .map(([, text = ""]) => text.trim().split(/\s+/).map(Number))
    .filter((point) => point.length === 3 && point.every(Number.isFinite));
  if (points.length === 0) return [0, 0, 0];
  const up = level - points.reduce((least, [, y = 0]) => Math.min(least, y), Infinity);
  if (isEmpty(built)) return [0, up, 0];
  // The game's axes are left-handed, so the server negates z.
  const { west, north, south } = spanning(points.map(([x = 0, , z = 0]) => [x, -z]));
  return [built.east + ROOM - west, up, (built.north + built.south - north - south) / 2];
}
