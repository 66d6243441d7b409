import { expect, test } from "vitest";
import { sampleRailway, sampleTrain } from "../../model/railway/samples";
import { trainColour } from "../../model/railway/vehicles";
import type { AutopilotState, Service, TrainGraph } from "../../protocol";
import { shadeOn } from "./shades";
import { tablesOf } from "./tables";
import { namesIn } from "./words";

function railwayWith(trains: ReturnType<typeof sampleTrain>[], services: Pick<Service, "name" | "times">[]) {
  const railway = sampleRailway({ trains });
  for (const service of services) {
    railway.operations.services.set(service.name, {
      id: service.name,
      engine: "Badger-1",
      stops: ["ashby"],
      ...service,
    });
  }
  return railway;
}

test("a train that works a service keeps its own name and colour on the graph", () => {
  const badger = sampleTrain("Badger");
  const graph = { places: [], trains: [{ id: "badger", services: ["Turn"] }] } as unknown as TrainGraph;
  const names = namesIn(railwayWith([badger], [{ name: "Turn" }]), graph);
  expect([names.train("badger"), names.inFull("badger")]).toEqual(["Badger", "Badger · Turn"]);
  expect(names.colour("badger")).toBe(shadeOn("screen", trainColour(badger)));
});

test.each([
  ["screen", "#004000", "#17ff17"],
  ["screen", "#000000", "#a0a0a0"],
  ["screen", "#f0be2c", "#f0be2c"],
  ["paper", "#ffffff", "#646464"],
  ["paper", "#1f62b0", "#1f62b0"],
] as const)("on %s, %s is drawn as %s", (ground, colour, shade) => {
  expect(shadeOn(ground, colour)).toBe(shade);
});

test("tables that have times come first, and services that have none last", () => {
  const running = (name: string, departure?: string) => {
    const autopilot = { stops: [{ spot: "platform", edge: "west", departure }], next: 0, status: "finished" };
    return sampleTrain(name, { autopilot: autopilot as AutopilotState });
  };
  const railway = railwayWith(
    [running("Badger"), running("Wren", "08:10")],
    [{ name: "Goods" }, { name: "Mail", times: ["09:00"] }],
  );
  expect(tablesOf(railway, () => false).map(({ name }) => name)).toEqual(["Mail", "Wren", "Badger", "Goods"]);
});
