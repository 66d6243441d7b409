import { expect, test } from "vitest";
import { unpackBackdrop } from "./backdrop";

test("each point is a way from the last, also across outlines", () => {
  const outlines = [{ steps: [2, -4, 1, 0] }, { layer: "Room", steps: [-3, 4, 0, 2] }];
  const { scale, outlines: unpacked = [] } = unpackBackdrop({ rest: { scale: "N" }, step: 0.5, outlines });
  expect([scale, ...unpacked.map(({ layer, points }) => [layer, ...points.flat()])]).toEqual([
    "N",
    [undefined, 1, -2, 1.5, -2],
    ["Room", 0, 0, 0, 1],
  ]);
});
