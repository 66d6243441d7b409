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

/** Where each name's baseline begins, by the train's id. One for which there is no room is left out. */
export function placeLabels(plot: Plot, nameOf: (id: string) => string, now: number): Map<string, Pixel> {
  const { left } = plot.frame;
  const [found, taken] = [new Map<string, Pixel>(), [] as { x: number; y: number; width: number }[]];
  const start = Math.min(Math.max(plot.x(now), left), plot.right) + 6;
  for (const { id, courses } of plot.trains) {
    const [lines, width] = [[...courses.actual, ...courses.expected, ...courses.planned], nameOf(id).length * LETTER];
    for (const x of TRIES.map((part) => start + part * (plot.right - left))) {
      const line = heightAt(lines, x);
      if (line === undefined || x < left || x + width > plot.right) continue;
      const isFree = (y: number) =>
        y > MARGIN.top + 11 &&
        y < plot.frame.height &&
        taken.every((it) => Math.abs(it.y - y) >= ROW - 3 || it.x > x + width + 8 || x > it.x + it.width + 8);
      const y = [line - 6, line + 15].find(isFree);
      if (y === undefined) continue;
      taken.push({ x, y, width });
      found.set(id, [x, y]);
      break;
    }
  }
  return found;
}

function heightAt(lines: Pixel[][], x: number): number | undefined {
  for (const line of lines) {
    const index = line.findIndex(([at]) => at > x);
    const [from, to] = [line[index - 1], line[index]];
    if (from && to) return from[1] + ((to[1] - from[1]) * (x - from[0])) / (to[0] - from[0]);
  }
  return undefined;
}
