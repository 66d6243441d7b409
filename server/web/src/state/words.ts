// The railway in a member's words, where the server speaks of ids.

import type { Blockage, Command, Member, Problem, TrackChange, TrainState } from "../protocol";
import type { Railway } from "./railway";
import { hasEngine, vehicleName } from "./vehicles";

/** A cut of wagons with no name goes by its first. */
export function trainName(train: TrainState): string {
  const [first, ...rest] = train.vehicles;
  if (train.name || !first || hasEngine(train)) return train.name ?? train.id;
  return rest.length > 0 ? `${vehicleName(first)} and ${rest.length} more` : vehicleName(first);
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

/** An id made from a name, and numbered if it is taken. */
export function freeId(name: string, taken: string[]): string {
  const stem = (name.toLowerCase().match(/[a-z0-9]+/g) ?? ["own"]).join("-").slice(0, 48);
  let id = stem;
  for (let number = 2; taken.includes(id); number++) id = `${stem}-${number}`;
  return id;
}

/** For what needs an id that nobody else will choose at the same moment. */
export function randomId(stem: string): string {
  return `${stem}-${Math.random().toString(36).slice(2, 8)}`;
}

/** Names may look alike, or be the same, but the server makes ids. */
export function memberMark(id: string): string {
  return `#${id.slice(0, 6)}`;
}

export function markedName({ id, name }: Pick<Member, "id" | "name">): string {
  // The isolate keeps a name's own direction from moving the mark.
  return `\u2068${name}\u2069 ${memberMark(id)}`;
}

/** `turnoutLeft` is "Turnout left". */
export function idInWords(id: string): string {
  return capitalized(id.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`));
}

export function freeName(stem: string, taken: ReadonlySet<unknown>): string {
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem} ${number}`;
  return name;
}

export function minutesAndSeconds(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

export function when(unixSeconds: number): string {
  return new Date(unixSeconds * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function refusalInWords(railway: Railway, command: Command, { detail }: Problem): string {
  if (!("switch" in command)) return capitalized(detail);
  return capitalized(detail.replace(command.switch, () => railway.switchName(command.switch) ?? "this turnout"));
}

/** The pieces that an edit would add have ids that nobody has seen yet. */
export function objectionInWords(
  railway: Railway,
  { added, removed }: TrackChange,
  { detail, objId }: Problem,
): string {
  const fresh = new Set(added.edges.map(({ piece }) => piece).filter((piece) => !removed.includes(piece)));
  const named = detail.replace(/[\w-]+/g, (word) => {
    if (fresh.has(word)) return "the new track";
    return word === objId ? (railway.pieceNames.get(word) ?? `piece "${word}"`) : word;
  });
  return capitalized(named);
}

export function blockageInWords(railway: Railway, { obstacle, by, detail }: Blockage): string {
  if (obstacle === "end_of_track") return "End of the track";
  if (obstacle === "switch") return capitalized(detail.replace(by, () => railway.switchName(by) ?? "the turnout"));
  if (obstacle === "car") return `${railway.traffic.cars.get(by)?.name ?? `Car ${by}`} is on the rails`;
  const other = railway.trains.get(by);
  if (!other) return capitalized(detail);
  const who = other.driverName ? `${trainName(other)} (${other.driverName})` : trainName(other);
  if (obstacle === "train") return `Buffered up to ${who}`;
  return obstacle === "fouling" ? `${who} is fouling the turnout` : `${who} is in the way`;
}

/** A problem with its place in the file, where it has one. */
export function problemInWords({ detail, line, path, objId }: Problem): string {
  const place = [line && `line ${line}`, path, objId && !detail.includes(objId) && objId].filter(Boolean).join(", ");
  return place ? `${detail} (${place})` : detail;
}
