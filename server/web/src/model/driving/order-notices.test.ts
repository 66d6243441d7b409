import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { Event, Order } from "../../protocol";
import type { AreaEvent } from "../railway/railway";
import { sampleRailway, sampleTrain } from "../railway/samples";
import { watchOrders } from "./order-notices";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("a crew is told once of a new order, of passing its limit and of its end, and never of another's", () => {
  const railway = sampleRailway({
    trains: [sampleTrain("Goods", { driver: "me" }), sampleTrain("Mail", { driver: "other" })],
  });
  const told: string[] = [];
  watchOrders(railway, { train: undefined }, ({ kind }) => told.push(kind));
  const happen = (...events: Exclude<Event, AreaEvent>[]) => {
    for (const event of events) railway.applyEvent(event);
    vi.runAllTimers();
    return told.splice(0);
  };
  const changed = (number: number, fields: Partial<Order> = {}) =>
    ({ type: "orderChanged", order: { number, train: "goods", status: "running", ...fields } }) as const;
  const ended = (number: number, fulfilled: boolean) =>
    ({ type: "orderEnded", number, train: "goods", fulfilled }) as const;

  expect(happen(changed(1))).toEqual(["given"]);
  expect(happen(changed(1, { acknowledged: true }), changed(2, { train: "mail" }))).toEqual([]);
  expect(happen(changed(1, { status: "overrun" }))).toEqual(["overrun"]);
  expect(happen(ended(1, false), changed(3))).toEqual(["given"]);
  expect(happen(ended(3, true))).toEqual(["fulfilled"]);
});
