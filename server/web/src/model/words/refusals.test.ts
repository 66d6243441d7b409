import { expect, test } from "vitest";
import type { AutopilotState, Command, Route } from "../../protocol";
import { sampleRailway, sampleTrain } from "../railway/samples";
import { explainRefusal } from "./refusals";
import { queuedRouteText, routeName } from "./schedules";
import { doingText } from "./trains";

const SET_ROUTE: Command = { type: "setRoute", from: { edge: "east" }, to: { spot: "mill" } };

test.each([
  ["goods", "Goods to Mill", "the route of Goods to Mill"],
  [undefined, "To Mill", "the route to Mill"],
])("a route for %s goes by where it leads", (train, title, name) => {
  const route: Route = { id: "one", train, cancelled: false, parts: [{ edge: "spur", from: 0, to: 50 }] };
  const railway = sampleRailway({ trains: [sampleTrain("Goods")], routes: [route] });
  expect(routeName(railway, route)).toBe(title);
  expect(queuedRouteText(railway, { id: "two", to: { spot: "mill" }, waitsFor: "one" })).toBe(
    `Queued · waits for ${name}`,
  );
  const { text } = explainRefusal(railway, SET_ROUTE, { code: "route_conflict", detail: "", objId: "one" });
  expect(text).toContain(`T${name.slice(1)} is in the way`);
});

test("a refused route speaks of locks only if a turnout is locked", () => {
  const words = (locked: string[]) =>
    explainRefusal(sampleRailway({ locked }), SET_ROUTE, { code: "no_way", detail: "" }).text;
  expect(words([])).toMatch(/without reversing\. /);
  expect(words(["t1.Switch"])).toContain("locked turnout");
});

test("a dispatcher is not told to ask a dispatcher", () => {
  const command: Command = { type: "setSwitch", switch: "t1.Switch", state: 1 };
  const { text } = explainRefusal(sampleRailway(), command, { code: "switch_locked", detail: "" });
  expect(text).toBe("Turnout 1 is locked. Unlock it first.");
});

test("what a train is doing does not repeat where it is", () => {
  const autopilot = { status: "dwelling", stops: [{ spot: "mill" }], next: 0 } as AutopilotState;
  expect(doingText(sampleRailway(), sampleTrain("Goods", { autopilot }))).toBe("Calling here");
});
