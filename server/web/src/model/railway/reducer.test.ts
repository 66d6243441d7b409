// Holds the page's reducer to the protocol's own, by the vectors that both read.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import type { Event, State, Welcome } from "../../protocol";
import { isAreaEvent, Railway } from "./railway";

const vectors: { state: State; cases: { name: string; events: Event[]; after: Partial<State> }[] } = JSON.parse(
  readFileSync(new URL("../../../../../tests/vectors/reducer.json", import.meta.url), "utf8"),
);

const inOrder = <Item>(byId: ReadonlyMap<string, Item>) => [...byId.keys()].sort().map((id) => byId.get(id));

function stateOf(railway: Railway) {
  const { signalling, traffic, operations } = railway;
  return {
    paused: railway.paused,
    switches: Object.fromEntries(railway.switches),
    look: railway.look,
    pieceLooks: Object.fromEntries(railway.pieceLooks),
    pieceNames: Object.fromEntries(railway.pieceNames),
    locked: [...railway.locked].sort(),
    speedLimits: Object.fromEntries(signalling.speedLimits),
    signals: inOrder(signalling.signals).map((signal) => ({ ...signal, foot: undefined })),
    signalRule: signalling.rule,
    routes: inOrder(signalling.routes),
    queuedRoutes: signalling.queuedRoutes,
    orders: [...signalling.orders.values()].sort((one, other) => one.number - other.number),
    clock: signalling.clock.setting,
    spots: inOrder(railway.spots),
    locations: inOrder(operations.locations),
    services: inOrder(operations.services),
    session: operations.session,
    robots: Object.fromEntries(operations.robots),
    switchList: railway.switchList,
    trains: inOrder(railway.trains),
    cars: inOrder(traffic.cars),
    crossings: [...traffic.crossings.values()],
    races: inOrder(traffic.races),
  };
}

/** On the wire, a field that is left out is the same as null, or for lights as false. */
const normalized = (state: object) =>
  JSON.parse(
    JSON.stringify(state, (key, value) => (value === null || (key === "lights" && !value) ? undefined : value)),
  );

test.each(vectors.cases)("$name", ({ events, after }) => {
  const railway = new Railway();
  railway.welcome({ tickRate: 30, state: structuredClone(vectors.state), present: [], chat: [] } as unknown as Welcome);
  for (const event of structuredClone(events)) {
    if (isAreaEvent(event)) railway.applyAreaEvents([event]);
    else railway.applyEvent(event);
  }
  // Frames bring the tick, and the page fetches whole roads in place of keeping their objIds.
  expect(normalized(stateOf(railway))).toEqual(normalized({ ...vectors.state, ...after, tick: null, roads: null }));
});
