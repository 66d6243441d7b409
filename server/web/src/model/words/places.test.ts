import { expect, test } from "vitest";
import { samplePose } from "../motion/samples";
import { placeOfTrain } from "../motion/train-places";
import { sampleRailway, sampleTrain } from "../railway/samples";
import { nearestPlaceName } from "./landmarks";
import { edgeName, nearName } from "./places";
import { whereText } from "./trains";

test.each([
  [100, 1, "at Ashby, Platform"],
  [260, 1, "near Ashby"],
  [450, 1, "between Ashby and Brill"],
  [450, -1, "between Brill and Ashby"],
  [690, 1, "near Brill"],
])("a train at %i m with the speed %i is %s", (x, speed, words) => {
  const railway = sampleRailway();
  expect(whereText(railway, placeOfTrain(railway, sampleTrain("Goods"), samplePose([x, 0, 0], [1, 0, 0], speed)))).toBe(
    words,
  );
});

test("track is named after what is near by rail, and not after what lies under it", () => {
  const railway = sampleRailway();
  expect(edgeName(railway, "over")).toBe("track near Brill");
  expect([nearName(railway, [100, 6, -10]), nearName(railway, [100, 0, 0])]).toEqual(["near Brill", "near Ashby"]);
  expect(nearestPlaceName(railway, "t1.0")).toBe("Brill");
});

test("with no spots, track is named after a turnout, until there is a spot", () => {
  const railway = sampleRailway({ spots: [], locations: [] });
  expect(edgeName(railway, "west")).toBe("track 500 m from Turnout 1");
  railway.applyEvent({ type: "spotChanged", spot: { id: "quay", name: "Quay", edges: ["line"] } });
  expect(edgeName(railway, "west")).toBe("track near Quay");
});
