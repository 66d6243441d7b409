// What a train or a route is waiting for, which may be another route.

import type { Route } from "../../protocol";
import { t } from "../../text/messages";
import type { Railway } from "../railway/railway";
import { obstacleName } from "./names";
import { edgeName } from "./places";

export const routeEndName = (railway: Railway, { parts }: Route): string => edgeName(railway, parts.at(-1)?.edge ?? "");

/** Fit for the middle of a sentence. A route goes by where it leads, and by its train. */
export function hindranceName(railway: Railway, id: string | null | undefined): string | undefined {
  const route = railway.signalling.routes.get(id ?? "");
  if (!route) return obstacleName(railway, id);
  const [train, place] = [obstacleName(railway, route.train), routeEndName(railway, route)];
  return train ? t("route-of-train", { train, place }) : t("route-to-place", { place });
}
