// What a crew is told of the orders for its train.

import type { Order } from "../../protocol";
import { may } from "../../protocol/roles";
import { t } from "../../text/messages";
import type { Railway } from "../railway/railway";
import { drivesItself } from "../railway/signalling";
import { trainName } from "../words/names";
import type { Controls } from "./controls";

export interface OrderNotice {
  kind: "given" | "overrun" | "fulfilled" | "cancelled";
  text: string;
}

/** The events of one command arrive within this time. */
const GATHER_MS = 50;

/** `picked` is the train in the cab, which is this member's to look after if nobody else drives it. */
export function isCrewOf({ me, trains }: Railway, id: string, picked?: string): boolean {
  const train = trains.get(id);
  if (!train || !may(me, "driver")) return false;
  return train.driver ? train.driver === me?.id : id === picked && !drivesItself(train);
}

/** An order that replaces another ends that one first, and only the last notice of such a burst is told. */
export function watchOrders(railway: Railway, controls: Pick<Controls, "train">, tell: (notice: OrderNotice) => void) {
  const statuses = new Map<number, Order["status"]>();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const announce = (kind: OrderNotice["kind"], id: string) => {
    const train = railway.trains.get(id);
    if (!train || !isCrewOf(railway, id, controls.train?.id)) return;
    const text = t(`order-notice-${kind}`, { train: trainName(railway, train) });
    clearTimeout(timer);
    timer = setTimeout(() => tell({ kind, text }), GATHER_MS);
  };
  const noteAll = () => {
    statuses.clear();
    for (const { number, status = "running" } of railway.signalling.orders.values()) statuses.set(number, status);
  };
  noteAll();
  return railway.subscribe((change) => {
    if (change.type === "welcome") noteAll();
    if (change.type === "orderChanged") {
      const { number, train, status = "running" } = change.order;
      const before = statuses.get(number);
      statuses.set(number, status);
      if (!before) announce("given", train);
      else if (status === "overrun" && before !== status) announce("overrun", train);
    } else if (change.type === "orderEnded") {
      statuses.delete(change.number);
      announce(change.fulfilled ? "fulfilled" : "cancelled", change.train);
    }
  });
}
