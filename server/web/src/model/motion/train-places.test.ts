import { expect, test } from "vitest";
import type { AutopilotState, RoutePart, Track } from "../../protocol";
import { sampleRailway, sampleTrain } from "../railway/samples";
import { samplePose } from "./samples";
import { distanceTo, leadingEnd, placeOfTrain, type TrainPlace } from "./train-places";

test.each([0, 1])("a train over a turnout in state %i is on the leg that is set", (state) => {
  const railway = sampleRailway({ switches: { "t1.Switch": state } });
  const place = placeOfTrain(railway, sampleTrain("Goods"), samplePose([738, 0, 0], [1, 0, 0]));
  expect(place?.front).toEqual({ edge: "east", ess: 10, isAtoB: true });
  expect(place?.rear).toEqual({ edge: `t1.${state}`, ess: 10, isAtoB: true });
});

test("a train on the upper deck is not taken for one beneath it", () => {
  const edgeAt = (...pose: Parameters<typeof samplePose>) =>
    placeOfTrain(sampleRailway(), sampleTrain("Goods"), samplePose(...pose))?.front.edge;
  expect([edgeAt([100, 6, 0], [0, 0, 1]), edgeAt([100, 0, 0], [1, 0, 0])]).toEqual(["over", "west"]);
});

test("a train that has backed and stopped still leads with its rear", () => {
  const [railway, train] = [sampleRailway(), sampleTrain("Goods")];
  const isBacking = (speed: number) =>
    placeOfTrain(railway, train, samplePose([300, 0, 0], [1, 0, 0], speed))?.isBacking;
  expect([0, -1, 0, 1].map(isBacking)).toEqual([undefined, true, true, false]);
});

test("a standing train has no leading end until it has been seen to move", () => {
  const [railway, train] = [sampleRailway(), sampleTrain("Goods")];
  const leadsEast = (speed: number) => {
    const place = placeOfTrain(railway, train, samplePose([300, 0, 0], [1, 0, 0], speed)) as TrainPlace;
    return leadingEnd(railway, { ...train, speed }, place)?.isAtoB;
  };
  expect([0, -1, 0].map(leadsEast)).toEqual([undefined, false, false]);
});

test.each<[string, RoutePart[], boolean | undefined]>([
  ["nothing", [], undefined],
  ["track ahead", [{ edge: "line", from: 20.2, to: 90 }], true],
  ["track behind it, over a joint", [{ edge: "west", from: 200, to: 150 }], false],
])("a standing train that drives itself and has reserved %s goes by that alone", (_, reserved, leadsEast) => {
  const [railway, train] = [sampleRailway(), sampleTrain("Goods", { autopilot: {} as AutopilotState })];
  placeOfTrain(railway, train, samplePose([217, 0, 0], [1, 0, 0], 1));
  const place = placeOfTrain(railway, train, samplePose([218.2, 0, 0], [1, 0, 0], 0)) as TrainPlace;
  expect(leadingEnd(railway, train, place, reserved)?.isAtoB).toBe(leadsEast);
});

test("the distance to a limit is from the end that faces it, and there is none to one that has been passed", () => {
  const railway = sampleRailway();
  const place = placeOfTrain(railway, sampleTrain("Goods"), samplePose([298, 0, 0], [1, 0, 0])) as TrainPlace;
  const to = (edge: string, ess: number, isAtoB: boolean) =>
    distanceTo(railway.track as Track, place, { edge, ess, isAtoB });
  expect([to("east", 20, true), to("west", 150, false), to("west", 150, true)]).toEqual([450, 130, undefined]);
});
