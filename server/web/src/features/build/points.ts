// A path's points as text, and whether its sections close it.

import type { PathSection } from "../../protocol";
import { t } from "../../text/messages";
import type { Unit } from "../../text/units";

export function pointsAsText(points: number[][], { worth }: Unit): string {
  return points.map((point) => point.map((size) => Number((size / worth).toFixed(3))).join(" ")).join("\n");
}

/** Three numbers to a line. A JSON list of points reads the same. */
export function parsePoints(text: string, { worth }: Unit): [number, number, number][] {
  const lines = text.split(/[\n\]]/).map((line) => line.match(/[^\s,[]+/g) ?? []);
  return lines
    .filter((words) => words.length > 0)
    .map((words) => {
      const [x = Number.NaN, y = Number.NaN, z = Number.NaN] = words.map((word) => Number(word) * worth);
      if (words.length === 3 && [x, y, z].every(Number.isFinite)) return [x, y, z];
      throw new Error(t("path-not-a-point", { text: words.join(" ") }));
    });
}

/** A path is open if its last section starts at its last point. */
export function isOpen(points: unknown[], sections: PathSection[]): boolean {
  return sections.at(-1)?.start === points.length - 1;
}
