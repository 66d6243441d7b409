// The railway in a member's words, where the server speaks of ids.

import type { Blockage, Command, Problem, TrainState } from "../protocol";

export function trainName(train: TrainState): string {
  return train.name ?? train.id;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function kilometresAnHour(metresASecond: number): number {
  return Math.round(Math.abs(metresASecond) * 3.6);
}

export function refusalInWords(command: Command, { detail }: Problem): string {
  return capitalized("switch" in command ? detail.replace(command.switch, "this turnout") : detail);
}

export function blockageInWords({ obstacle, by, detail }: Blockage): string {
  if (obstacle === "end_of_track") return "End of the track";
  return capitalized(obstacle === "switch" ? detail.replace(by, "the turnout") : detail);
}

/** A problem with its place in the file, where it has one. */
export function problemInWords({ detail, line, path, objId }: Problem): string {
  const place = [line && `line ${line}`, path, objId && !detail.includes(objId) && objId].filter(Boolean).join(", ");
  return place ? `${detail} (${place})` : detail;
}
