// A vehicle's axles as a line of text: metres from its front, with those of one bogie joined by "+".

import type { Axle } from "../protocol";

/** `stretch` fits them to another length. */
export function axlesInWords(axles: Axle[], stretch = 1): string {
  const words = axles.map(({ offset, bogie }, index) => {
    const shared = typeof bogie === "number" && bogie === axles[index - 1]?.bogie;
    const separator = shared ? "+" : ", ";
    return `${index > 0 ? separator : ""}${Number((offset * stretch).toFixed(3))}`;
  });
  return words.join("");
}

/** Whether they fit the vehicle is for the server to say. */
export function parseAxles(text: string): Axle[] {
  const groups = text.replace(/\s*\+\s*/g, "+").match(/[^\s,]+/g) ?? [];
  return groups.flatMap((group, bogie) => {
    const offsets = group.split("+").map((word) => (word ? Number(word) : Number.NaN));
    if (!offsets.every(Number.isFinite)) throw new Error(`"${group}" is not a distance in metres`);
    return offsets.map((offset) => (offsets.length > 1 ? { offset, bogie } : { offset }));
  });
}
