// A dispatcher's orders in a crew's words.

import type { Order } from "../../protocol";
import { dotted, t } from "../../text/messages";
import type { Railway } from "../railway/railway";
import { obstacleName } from "./names";
import { pointName } from "./schedules";

/** What the crew is to do. */
export function orderText(railway: Railway, { to, waitFor }: Pick<Order, "to" | "waitFor">): string {
  const other = obstacleName(railway, waitFor) ?? t("another-train");
  if (!to) return t(waitFor ? "order-wait" : "order-hold", { other });
  return t(waitFor ? "order-meet" : "order-proceed", { place: pointName(railway, to), other });
}

/** How far it has got, for a dispatcher. */
export function orderProgress({ acknowledged, status = "running" }: Order): string {
  return dotted(
    t(acknowledged ? "order-acknowledged" : "order-unacknowledged"),
    status !== "running" && t(`order-status-${status}`),
  );
}
