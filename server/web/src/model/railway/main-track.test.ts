import { expect, test } from "vitest";
import { mainTrackOf } from "./main-track";
import { sampleRailway } from "./samples";

test("a train that is sent to a location goes to its platform, and not into an industry", () => {
  const railway = sampleRailway();
  expect(mainTrackOf(railway, "ashby")).toEqual({ spot: "platform" });
  expect(mainTrackOf(railway, "brill")).toEqual({ edge: "east" });
});
