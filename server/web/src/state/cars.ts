// What a car looks like and is called.

import type { CarState, RoadGraph } from "../protocol";
import { choose, hashText } from "../scene/kit/noise";
import { counted } from "./words";

export const CAR_LOOKS = ["saloon", "kart", "lorry", "bus"] as const;
export type KnownLook = (typeof CAR_LOOKS)[number];

const PAINTS = ["#d2382b", "#2470c2", "#f0be2c", "#1f8a4c", "#ee7d1c", "#e8eaec", "#8a4fc0", "#2a9d8f"] as const;

export function lookOf({ look }: CarState): KnownLook {
  return CAR_LOOKS.find((known) => known === look) ?? "saloon";
}

/** As `#rrggbb`. */
export function paintOf({ id, colour }: Pick<CarState, "id" | "colour">): string {
  return colour ?? choose(PAINTS, hashText(id));
}

export const carName = ({ id, name }: CarState): string => name ?? id;

export const roadName = ({ objId, name }: RoadGraph): string => name ?? objId;

/** Who drives it, and its laps. `me` is this page's member id. */
export function carInWords({ driver, driverName, selfDriving, road, laps }: CarState, me: string | undefined): string {
  const member = driver === me ? "You are driving" : `${driverName} is driving`;
  const who = driver ? member : selfDriving ? "Driving itself" : "Parked";
  return road ? `${who} · ${counted(laps, "lap")}` : who;
}
