// How the scene and the map show every kind of piece, and a layout that somebody else is building.

import type { Page } from "playwright-core";
import { expect } from "vitest";
import type { Command, Track } from "../src/protocol";
import { button, placeOf, test } from "./support/club";
import type { Server } from "./support/server";

const viewport = { width: 720, height: 560 };
const TRACK = /\/track\?/;

const order = (server: Server, command: Command, layout = "yard") =>
  server.call("POST", `/layouts/${layout}/commands`, command);

const NEW_TURNOUT: Command = { type: "extend", shape: "turnoutRight", node: "near.B0", objId: "new" };

/** Where a switch is drawn just now, in the scene and on the map. */
function placesOf(page: Page, objId: string) {
  return page.evaluate(
    (id) => [window.highball?.scene?.leverOnScreen(id), window.highball?.map.switchOnScreen(id)],
    objId,
  );
}

test("another member's edits come and go with no request for the track, and move no camera", async ({
  server,
  visit,
}) => {
  const page = await visit(await server.memberLink("Ann", "viewer"), { webgl: true, viewport });
  await placeOf(page, "far.Switch", "scene");
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  const [before] = await placesOf(page, "far.Switch");

  await order(server, NEW_TURNOUT);
  await order(server, { type: "extend", shape: "straight", node: "far.B0", length: 400 });
  for (const view of ["scene", "map"] as const) await placeOf(page, "new.Switch", view);
  await order(server, { type: "removePiece", piece: "new" });
  await expect.poll(() => placesOf(page, "new.Switch")).toEqual([undefined, undefined]);

  expect((await placesOf(page, "far.Switch"))[0]).toEqual(before);
  expect(requests.filter((address) => TRACK.test(address))).toEqual([]);
});

test("an edit that is made while the track is on its way is not lost", async ({ server, visit }) => {
  const page = await visit(server.adminLink());
  await placeOf(page, "far.Switch", "map");
  let isHeard = false;
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => {
      isHeard ||= payload.includes("trackChanged");
    }),
  );
  await page.route(TRACK, async (route) => {
    const response = await route.fetch();
    await order(server, NEW_TURNOUT);
    await expect.poll(() => isHeard).toBe(true);
    await route.fulfill({ response });
  });
  await page.reload();
  await placeOf(page, "new.Switch", "map");
});

test("a map that is patched after edits looks as it does when painted whole", async ({ server, visit }) => {
  const page = await visit(server.adminLink(), { viewport });
  await placeOf(page, "far.Switch", "map");
  const pixels = () =>
    page.evaluate(async () => {
      await new Promise(requestAnimationFrame);
      const layer = document.querySelector<HTMLCanvasElement>(".map canvas");
      const { data = [] } = layer?.getContext("2d")?.getImageData(0, 0, layer.width, layer.height) ?? {};
      return [...data].filter((_, index) => index % 4 === 3);
    });
  const differing = (one: number[], other: number[]) =>
    one.filter((alpha, index) => Math.abs(alpha - (other[index] ?? 0)) > 100).length;
  const before = await pixels();

  await order(server, { type: "placeScenery", scenery: { id: "home", kind: "house", position: [30, 0, 25] } });
  await order(server, { type: "extend", shape: "left", node: "near.B1" });
  await order(server, { type: "undo" });
  await order(server, NEW_TURNOUT);
  await placeOf(page, "new.Switch", "map");
  const patched = await pixels();
  // Even a turn of the wheel that zooms by nothing has everything painted again.
  await page.getByLabel("Map of the layout").dispatchEvent("wheel", { deltaY: 0 });

  expect(differing(patched, before)).toBeGreaterThan(300);
  expect(differing(patched, await pixels())).toBe(0);
});

test("a tap turns a turntable and its engine to the next road with track", async ({ server, visit }) => {
  await server.call("PUT", "/layouts/shed", { version: 1, pieces: [] });
  const build = (command: Command) => order(server, command, "shed");
  await build({ type: "extend", shape: "turntable", objId: "table" });
  const { edges, switches } = await server.call<Track>("GET", "/layouts/shed/track");
  const [first, , , fourth] = (switches[0]?.openEdges ?? []).map(([id]) => edges.find(({ objId }) => objId === id));
  await build({ type: "extend", shape: "straight", node: fourth?.nodeB });
  const vehicles = [{ id: "engine", stock: "steam" }];
  await build({ type: "placeTrain", train: { id: "light", edge: first?.objId ?? "", ess: 18, vehicles } });

  const page = await visit(server.adminLink("shed"), { webgl: true, viewport });
  await page.mouse.click(...(await placeOf(page, "table.Switch", "scene")));
  await expect.poll(async () => (await server.state("shed")).switches["table.Switch"]).toBe(3);
  const [train] = (await server.state("shed")).trains;
  expect(train?.vehicles[0]?.transformation[1][0]).toBeCloseTo(0);
});

test.for(["pieces", "coaster"])("the example %s draws in every look and view", async (layout, { server, visit }) => {
  const page = await visit(server.adminLink(layout), { webgl: true, viewport });
  const errors: string[] = [];
  page.on("console", (message) => /THREE|GL_INVALID/.test(message.text()) && errors.push(message.text()));
  const drawCalls = () =>
    page.evaluate(async () => {
      for (let pictures = 0; pictures < 3; pictures++) await new Promise(requestAnimationFrame);
      return window.highball?.scene?.drawCalls() ?? 0;
    });
  for (const [look, view] of [
    ["toy", "Orbit"],
    ["concrete", "Follow"],
    ["wood", "Cab"],
  ] as const) {
    await order(server, { type: "setLook", look }, layout);
    await button(page, view).dispatchEvent("click");
    await expect.poll(drawCalls).toBeGreaterThan(15);
    expect(await drawCalls()).toBeLessThan(100);
  }
  expect(errors).toEqual([]);
});
