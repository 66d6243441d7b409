// A train's colour, made light enough for the screen or dark enough for paper.

export type Ground = "screen" | "paper";

/** Of 255: the least brightness that reads on the dark screen, and the most that reads on white. */
const BRIGHTNESS = { screen: 160, paper: 100 };

const brightnessOf = ([red = 0, green = 0, blue = 0]: number[]) => 0.3 * red + 0.59 * green + 0.11 * blue;

/** Both are `#rrggbb`. White is mixed in only when scaling is not enough, since it makes all colours more alike. */
export function shadeOn(ground: Ground, colour: string): string {
  const parts = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  const own = brightnessOf(parts);
  const wanted = ground === "screen" ? Math.max(own, BRIGHTNESS.screen) : Math.min(own, BRIGHTNESS.paper);
  if (wanted === own) return colour;
  const scale = Math.min(wanted / own, 255 / Math.max(...parts, 1));
  const scaled = parts.map((part) => part * scale);
  const white = (wanted - brightnessOf(scaled)) / (255 - brightnessOf(scaled));
  const shade = scaled.map((part) => Math.round(part + white * (255 - part)));
  return `#${shade.map((part) => part.toString(16).padStart(2, "0")).join("")}`;
}
