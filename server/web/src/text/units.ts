// Numbers, sizes and times as people read them. The server has metres, metres a second and radians.

import { computed } from "@preact/signals";
import { choice } from "../settings/storage";
import { locale, region } from "./language";

export interface Unit {
  sign: string;
  /** One of it, in the server's units. */
  worth: number;
}

export const LENGTH_UNITS = { metres: { sign: "m", worth: 1 }, feet: { sign: "ft", worth: 0.3048 } };
export const SPEED_UNITS = { kmh: { sign: "km/h", worth: 1 / 3.6 }, mph: { sign: "mph", worth: 0.44704 } };
export const DEGREES: Unit = { sign: "°", worth: Math.PI / 180 };
export const COUNT: Unit = { sign: "", worth: 1 };

export const chosenLength = choice("length", ["metres", "feet"]);
export const chosenSpeed = choice("speed", ["kmh", "mph"]);

export function lengthUnit(): Unit {
  return LENGTH_UNITS[chosenLength.value ?? (region === "US" ? "feet" : "metres")];
}

/** British railways run in miles an hour too. */
export function speedUnit(): Unit {
  return SPEED_UNITS[chosenSpeed.value ?? (region === "US" || region === "GB" ? "mph" : "kmh")];
}

/** By the most decimals that they show. Making one is slow, and the cab shows numbers in every frame. */
const formats = computed(() =>
  [0, 1, 2, 3].map((maximumFractionDigits) => new Intl.NumberFormat(locale.value, { maximumFractionDigits })),
);

export function formatNumber(value: number, decimals: 0 | 1 | 2 | 3 = 0): string {
  return formats.value[decimals]?.format(value) ?? "";
}

export function formatSize(size: number, { sign, worth }: Unit, decimals: 0 | 1 | 2 | 3 = 0): string {
  const gap = sign === "" || sign === DEGREES.sign ? "" : " ";
  return formatNumber(size / worth, decimals) + gap + sign;
}

export function formatLength(metres: number, decimals: 0 | 1 | 2 = 0): string {
  return formatSize(metres, lengthUnit(), decimals);
}

/** Whatever the direction. */
export function speedFigure(speed: number): number {
  return Math.round(Math.abs(speed) / speedUnit().worth);
}

export function formatSpeed(speed: number): string {
  return formatSize(Math.abs(speed), speedUnit());
}

export function formatBytes(bytes: number): string {
  const [value, unit] = bytes < 1e6 ? [bytes / 1e3, "kilobyte"] : [bytes / 1e6, "megabyte"];
  return value.toLocaleString(locale.value, { style: "unit", unit, maximumFractionDigits: 1 });
}

/** As `2:05`, or with two decimals `2:05.30`. */
export function formatDuration(seconds: number, decimals = 0): string {
  const shown = Math.floor(seconds * 10 ** decimals + 1e-6) / 10 ** decimals;
  const rest = (shown % 60).toLocaleString(locale.value, {
    minimumIntegerDigits: 2,
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  });
  return `${Math.floor(shown / 60)}:${rest}`;
}

export function formatMoment(unixSeconds: number): string {
  return new Date(unixSeconds * 1000).toLocaleString(locale.value, { dateStyle: "medium", timeStyle: "short" });
}

export function formatDay(unixSeconds: number): string {
  return new Date(unixSeconds * 1000).toLocaleDateString(locale.value, { day: "numeric", month: "short" });
}

export function formatList(items: string[]): string {
  return new Intl.ListFormat(locale.value.startsWith("de") ? "de" : "en").format(items);
}
