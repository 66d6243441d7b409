// The places where a train can be parted, or joined to another.

import type { Command, End, TrainState } from "../../protocol";
import { t } from "../../text/messages";
import type { Railway } from "../railway/railway";
import { trainName, vehicleName } from "../words/names";

export interface Coupling {
  /** How many of the train's vehicles are in front of it. */
  gap: number;
  label: string;
  command: Extract<Command, { type: "couple" | "uncouple" }>;
}

/** The trains whose buffers touch a train's. */
export type Neighbours = Partial<Record<End, TrainState>>;

/** Front first. Whichever is parted, the vehicle `engine` stays in the part that keeps the train's name and driver. */
export function couplingsOf(
  railway: Railway,
  train: TrainState,
  engine: string | undefined,
  neighbours: Neighbours,
): Coupling[] {
  const { id, vehicles } = train;
  const engineAt = vehicles.findIndex((vehicle) => vehicle.id === engine);
  const joint = (end: End, gap: number): Coupling[] => {
    const other = neighbours[end];
    const label = other && t("couple-to", { other: trainName(railway, other) });
    return label ? [{ gap, label, command: { type: "couple", train: id, end } }] : [];
  };
  const inner = vehicles.flatMap((behind, gap): Coupling[] => {
    const ahead = vehicles[gap - 1];
    if (!ahead) return [];
    const leave = engineAt < gap ? "rear" : "front";
    const label = t("uncouple", { vehicle: vehicleName(leave === "rear" ? behind : ahead) });
    return [{ gap, label, command: { type: "uncouple", train: id, after: ahead.id, leave } }];
  });
  return [...joint("front", 0), ...inner, ...joint("rear", vehicles.length)];
}

export function joins({ command }: Coupling): boolean {
  return command.type === "couple";
}

/** The one that drops a single wagon: the rearmost, or the foremost if the engine is at the rear. */
export function outermost(couplings: Coupling[]): Coupling | undefined {
  const leaving =
    (end: End) =>
    ({ command }: Coupling) =>
      command.type === "uncouple" && command.leave === end;
  return couplings.findLast(leaving("rear")) ?? couplings.find(leaving("front"));
}
