import { expect, test } from "vitest";
import type { Setup } from "../../protocol";
import { type Amendment, amended, NO_AMENDMENTS, type Part, withAmendment } from "./amend";

const SETUP: Setup = {
  locations: ["yard", "village"].map((id) => ({ id, name: id })),
  spots: [
    { id: "shed", name: "Shed", location: "yard", edges: ["a"] },
    { id: "track", name: "Track", location: "yard", edges: ["b"] },
    { id: "mill", name: "Mill", location: "village", edges: ["c"] },
  ],
  trains: [
    { id: "light", spot: "shed", vehicles: [{ id: "engine" }] },
    { id: "cut", spot: "track", vehicles: [{ id: "bound", waybill: { to: "mill" } }] },
    { id: "spotted", spot: "mill", vehicles: [{ id: "van" }] },
  ],
  vehicles: [{ id: "old", load: "Grain", to: "mill" }],
  services: [
    {
      id: "local",
      name: "Local",
      engine: "engine",
      stops: ["yard", "village", "yard"],
      times: ["08:00", null, "10:00"],
    },
  ],
};

const after = (...changes: [Part, string, Amendment][]) =>
  amended(
    SETUP,
    changes.reduce((all, change) => withAmendment(all, ...change), NO_AMENDMENTS),
  );
const ids = (items: { id: string }[]) => items.map(({ id }) => id);
const OUT = { leftOut: true };

test("what is left out and put back is as it was proposed", () => {
  expect(after(["spots", "mill", OUT], ["spots", "mill", { leftOut: false }])).toEqual({ ...SETUP, stock: [] });
});

test("a location takes its spots, their cars, the waybills to them and its stops with it", () => {
  const setup = after(["locations", "village", OUT]);
  expect([ids(setup.spots), ids(setup.trains)]).toEqual([
    ["shed", "track"],
    ["light", "cut"],
  ]);
  expect(setup.services).toMatchObject([{ stops: ["yard"], times: ["10:00"] }]);
  expect(JSON.stringify(setup)).not.toMatch(/mill|village/);
});

test("a spot that has been moved stays when its old location goes", () => {
  const setup = after(["spots", "mill", { location: "yard", name: "Dairy" }], ["locations", "village", OUT]);
  expect(setup.spots.at(-1)).toEqual({ id: "mill", name: "Dairy", location: "yard", edges: ["c"] });
});

test("names that were made from a location's follow it", () => {
  const setup = {
    locations: [{ id: "one", name: "Town 1" }],
    spots: [{ id: "siding", name: "Town 1 Siding 2", location: "one", edges: [] }],
    services: [{ id: "local", name: "Town 10 – Town 1", engine: "engine", stops: ["one"] }],
  };
  expect(amended(setup, withAmendment(NO_AMENDMENTS, "locations", "one", { name: "Ashby" }))).toMatchObject({
    spots: [{ name: "Ashby Siding 2" }],
    services: [{ name: "Town 10 – Ashby" }],
  });
});

test("a service and its new engine go together", () => {
  for (const setup of [after(["services", "local", OUT]), after(["spots", "shed", OUT])]) {
    expect([setup.services, ids(setup.trains)]).toEqual([[], ["cut", "spotted"]]);
  }
});
