import { afterEach, expect, test, vi } from "vitest";
import type { RoadGraph, Welcome } from "../../protocol";
import { Railway } from "../railway/railway";
import { followRoads } from "./road-fetcher";

function following() {
  vi.useFakeTimers();
  const railway = new Railway();
  const asked: { objId: string; answer(road: RoadGraph): void; fail(): void }[] = [];
  const fetchRoad = (objId: string) => new Promise<RoadGraph>((answer, fail) => asked.push({ objId, answer, fail }));
  followRoads(railway, fetchRoad, new AbortController().signal);
  const welcome = () => railway.welcome({ state: { trains: [], switches: {} }, present: [] } as unknown as Welcome);
  welcome();
  return {
    railway,
    asked,
    welcome,
    arrive: () => railway.setTrack({ nodes: [], edges: [], switches: [] }),
    /** Answers the oldest request, or with no name fails it. */
    async answer(name?: string) {
      const { objId, answer, fail } = asked.shift() ?? expect.unreachable();
      if (name) answer({ objId, name } as RoadGraph);
      else fail();
      await vi.runAllTimersAsync();
      return railway.traffic.roads.map(({ name }) => name);
    },
  };
}

afterEach(() => {
  vi.useRealTimers();
});

test("a road is fetched after the track, again after a failure, and again if it changed meanwhile", async () => {
  const { railway, asked, arrive, answer } = following();
  railway.applyEvent({ type: "roadChanged", road: "ring" });
  expect(asked).toEqual([]);
  arrive();
  expect(await answer()).toEqual([]);
  railway.applyEvent({ type: "roadChanged", road: "ring" });
  expect([await answer("old"), await answer("new"), asked]).toEqual([["old"], ["new"], []]);
});

test("an answer is dropped if its road has been lifted, or the layout replaced", async () => {
  const { railway, asked, arrive, answer, welcome } = following();
  arrive();
  for (const type of ["roadChanged", "roadRemoved"] as const) railway.applyEvent({ type, road: "ring" });
  expect(await answer("lifted")).toEqual([]);
  railway.applyEvent({ type: "roadChanged", road: "ring" });
  welcome();
  arrive();
  expect([await answer("replaced"), asked]).toEqual([[], []]);
});
