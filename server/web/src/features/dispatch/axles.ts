// A vehicle's axles as a line of text: distances from its front, with those of one bogie joined by "+".

import type { Axle } from "../../protocol";
import { t } from "../../text/messages";
import { formatNumber, type Unit } from "../../text/units";

export function axlesAsText(axles: Axle[], unit: Unit): string {
  const words = axles.map(({ offset, bogie }, index) => {
    const shared = typeof bogie === "number" && bogie === axles[index - 1]?.bogie;
    const separator = shared ? "+" : "; ";
    return `${index > 0 ? separator : ""}${formatNumber(offset / unit.worth, 3)}`;
  });
  return words.join("");
}

/** A comma between two digits is a decimal comma. Whether the axles fit the vehicle is for the server to say. */
export function parseAxles(text: string, unit: Unit): Axle[] {
  const groups = text
    .replace(/\s*\+\s*/g, "+")
    .split(/[\s;]+|,(?!\d)/)
    .filter(Boolean);
  return groups.flatMap((group, bogie) => {
    const words = group.split("+");
    // On its own, "2,6" may as well be two axles as one.
    const isAmbiguous = (word: string) => /,.*[,.]|\..*,/.test(word) || (word === text.trim() && word.includes(","));
    if (words.some(isAmbiguous)) throw new Error(t("axles-ambiguous", { text: group }));
    const offsets = words.map((word) => (word ? Number(word.replace(",", ".")) * unit.worth : Number.NaN));
    if (!offsets.every(Number.isFinite)) throw new Error(t("axles-unreadable", { text: group }));
    return offsets.map((offset) => (offsets.length > 1 ? { offset, bogie } : { offset }));
  });
}
