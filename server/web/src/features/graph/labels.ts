// Finds room for each train's name, beside its line and clear of the others' names.

import { MARGIN, type Pixel, type Plot, ROW } from "./plot";

/** In pixels. Measuring would take a layout of the page for every name. */
export const LETTER = 7;
/** How far from the present a name is tried, as shares of the picture's width. */
const TRIES = [0, 0.08, -0.08, 0.16, -0.16, 0.25, -0.25, 0.35, -0.35, 0.5, -0.5, 0.7, -0.7, 0.9, -0.9];

export function shortened(name: string, width: number): string {
  const [letters, most] = [[...name], Math.max(Math.floor(width / LETTER), 2)];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : name;
}

/** `x` and `y` are where its baseline begins. */
interface Label {
  id: string;
  text: string;
  x: number;
  y: number;
}

/** Each train gets the first of its wordings for which there is room, or else no label. */
export function placeLabels(plot: Plot, wordingsOf: (id: string) => string[], now: number): Label[] {
  const [{ left }, placed] = [plot.frame, [] as Label[]];
  const start = Math.min(Math.max(plot.x(now), left), plot.right) + 6;
  const columns = TRIES.map((part) => start + part * (plot.right - left));
  for (const { id, courses } of plot.trains) {
    const lines = [...courses.actual, ...courses.expected, ...courses.planned];
    for (const { text, x } of wordingsOf(id).flatMap((text) => columns.map((x) => ({ text, x })))) {
      const [line, end] = [heightAt(lines, x), x + text.length * LETTER];
      if (line === undefined || x < left || end > plot.right) continue;
      const isFree = (y: number) =>
        y > MARGIN.top + 11 &&
        y < plot.frame.height &&
        placed.every((it) => Math.abs(it.y - y) >= ROW - 3 || it.x > end + 8 || x > it.x + it.text.length * LETTER + 8);
      const y = [line - 6, line + 15].find(isFree);
      if (y === undefined) continue;
      placed.push({ id, text, x, y });
      break;
    }
  }
  return placed;
}

function heightAt(lines: Pixel[][], x: number): number | undefined {
  for (const line of lines) {
    const index = line.findIndex(([at]) => at > x);
    const [from, to] = [line[index - 1], line[index]];
    if (from && to) return from[1] + ((to[1] - from[1]) * (x - from[0])) / (to[0] - from[0]);
  }
  return undefined;
}
