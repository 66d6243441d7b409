// A refusal in the member's language. It goes by the code, since the server's own sentence is English and has ids.

import type { Problem } from "../protocol";
import { isMessage, t, type Values } from "./messages";
import { COUNT, DEGREES, formatSize, lengthUnit, speedUnit, type Unit } from "./units";

const LENGTHS = ["length", "radius", "rise", "height", "width", "offset", "deltaEss"];
const SPEEDS = ["speed", "speedLimit", "maxSpeed"];
const ANGLES = ["angle", "bank", "heading", "lean", "turn", "leanWaveAngle", "turnWaveAngle"];

/** The unit in which people give one of the server's fields. */
export function unitOf(field: string): Unit {
  if (LENGTHS.includes(field)) return lengthUnit();
  if (SPEEDS.includes(field)) return speedUnit();
  return ANGLES.includes(field) ? DEGREES : COUNT;
}

export function fieldName(field: string): string {
  const id = `field-${field}`;
  return t(isMessage(id) ? id : "field-other");
}

/** `action` is the type of the refused command, and `names` are what is known of the things concerned. */
export function refusalText(problem: Problem, action?: string, names: Values = {}): string {
  const { code, detail, path, range } = problem;
  const field = path?.match(/(\w+)(\[\d+\])*$/)?.[1] ?? "";
  const limit = (size: number | undefined) => formatSize(size ?? 0, unitOf(field), 2);
  const kinds = [range && "limit", action].filter(Boolean).map((kind) => `refusal-${code}-${kind}`);
  return t(
    [...kinds, `refusal-${code}`, `refusal-${code.replace(/^unknown_(?!format).*/, "unknown")}`].find(isMessage) ??
      "refusal-other",
    {
      train: t("some-train"),
      car: t("some-car"),
      turnout: t("some-turnout"),
      other: t("some-obstacle"),
      driver: t("some-member"),
      place: t("some-place"),
      field: fieldName(field),
      least: limit(range?.[0]),
      most: limit(range?.[1]),
      detail,
      ...names,
    },
  );
}
