// The dispatcher's desk: the schematic, routes that are queued, orders, and trains that are stuck.

import type { Page } from "playwright-core";
import { expect } from "vitest";
import type { Target } from "../src/views/schematic/targets";
import { button, panel, press, sees, test } from "./support/club";
import type { Server } from "./support/server";

const TABLET = { viewport: { width: 1366, height: 1024 }, hasTouch: true };

const railcar = (id: string, name: string, edge: string, isAtoB: boolean) => ({
  ...{ id, name, edge, ess: 50, isAtoB, maxSpeed: 40, acceleration: 20, braking: 20 },
  vehicles: [{ id: `${id}-1`, stock: "railcar" }],
});

/** A single line from Ashby to Colne, with a passing loop at Brill. Down and Up face each other from its ends. */
async function singleLine(server: Server) {
  const section = (objId: string, from: number, to: number) =>
    ({ objId, type: "section", vectorA: [from, 0, 0], vectorB: [to, 0, 0] }) as const;
  await server.call("PUT", "/layouts/yard?replace=true", {
    version: 1,
    pieces: [
      { ...section("west", 0, 100), neighbourB: "t1.A" },
      { objId: "t1", type: "turnoutLeft", vectorA: [100, 0, 0], vectorB0: [130, 0, 0], R: 60 },
      { ...section("main", 130, 270), neighbourA: "t1.B0", neighbourB: "t2.B0" },
      { objId: "t2", type: "turnoutRight", vectorA: [300, 0, 0], vectorB0: [270, 0, 0], R: 60 },
      { ...section("east", 300, 400), neighbourA: "t2.A" },
    ],
    trains: [railcar("down", "Down", "west", true), railcar("up", "Up", "east", false)],
    locations: ["Ashby", "Brill", "Colne"].map((name) => ({ id: name.toLowerCase(), name })),
    spots: [
      { id: "west", name: "Platform", kind: "platform", location: "ashby", edges: ["west"] },
      { id: "main", name: "Main", kind: "platform", location: "brill", edges: ["main"] },
      { id: "east", name: "Quay", kind: "platform", location: "colne", edges: ["east"] },
    ],
  });
  const send = (command: object) => server.call("POST", "/layouts/yard/commands", command);
  await send({ type: "connect", node: "t1.B1", to: "t2.B1" });
  const { edges } = await server.call<{ edges: { objId: string; length: number }[] }>("GET", "/layouts/yard/track");
  const added = edges.filter(({ objId }) => !/^(west|main|east|t\d\.)/.test(objId));
  const loop = added.sort((one, other) => other.length - one.length)[0] ?? expect.unreachable();
  await send({ type: "setSpot", spot: { id: "loop", name: "Loop", location: "brill", edges: [loop.objId] } });
  return { send, loop };
}

/** Waits until something is drawn, and taps it. A train is tapped on its label. */
async function tap(page: Page, target: Target): Promise<void> {
  const found = await page.waitForFunction((target) => {
    const renderer = window.highballSchematic;
    if (target.kind !== "train") return renderer?.pixelOf(target);
    return renderer?.labels.find((label) => label.target.kind === "train" && label.target.id === target.id);
  }, target);
  const { x, y } = (await found.jsonValue()) as { x: number; y: number };
  await page.getByRole("application").tap({ position: { x, y } });
}

test("a dispatcher makes two trains meet by taps on the schematic", async ({ server, visit }) => {
  const { send, loop } = await singleLine(server);
  const desk = await visit(`${server.adminLink()}&desk=schematic`, TABLET);
  const cab = await visit(await server.memberLink("Driver"), { viewport: { width: 390, height: 760 } });
  await sees(desk, /Down\s+Now at Ashby, Platform/);
  const [down, up]: [Target, Target] = [
    { kind: "train", id: "down" },
    { kind: "train", id: "up" },
  ];

  // Down gets a route into the loop, and an order to wait there.
  await tap(desk, down);
  await tap(desk, { kind: "track", edge: loop.objId, ess: loop.length * 0.9 });
  await expect.poll(async () => (await server.state()).switches["t1.Switch"]).toBe(1);
  await tap(desk, down);
  await button(desk, "Order").tap();
  await tap(desk, { kind: "track", edge: loop.objId, ess: loop.length * 0.8 });
  await panel(desk).getByLabel("Wait for").selectOption("Up");
  await press(desk, "Give the order");
  await sees(desk, "not yet acknowledged");
  await sees(cab, /Proceed to Brill, Loop, and wait there for Up\s+Limit in \d+ m/);
  await button(cab, "Acknowledge").click();
  await sees(desk, "wait there for Up · acknowledged");

  // Up's way to Ashby is not clear yet, so its route is queued.
  await tap(desk, up);
  await tap(desk, { kind: "track", edge: "west", ess: 15 });
  await button(desk, "Queue it").tap();
  await sees(desk, /Up to .+\s+Queued · waits for/);

  // The layout stands still but for these steps, so that no train runs too far while a page is slow.
  await send({ type: "pause" });
  const move = async (train: string, metres: number) => {
    for (let run = 0; run < metres; run += 10) {
      await send({ type: "deltaEss", train, deltaEss: 10 });
      await send({ type: "step", ticks: 30 });
    }
  };
  await move("down", 130);
  await sees(desk, /Down\s+Now at Brill, Loop/);
  await expect.poll(async () => (await server.state()).queuedRoutes).toEqual([]);
  expect((await server.state()).switches).toEqual({ "t1.Switch": 0, "t2.Switch": 0 });

  await move("up", 300);
  await sees(desk, /Up\s+Now at Ashby, Platform/);
  expect((await server.state()).orders).toEqual([]);
  await cab.getByText("Proceed to Brill").waitFor({ state: "hidden" });
});

test("a turnout is thrown and locked, a stuck train is freed, and an edit is drawn", async ({ server, visit }) => {
  const { send } = await singleLine(server);
  await send({ type: "removeTrain", train: "up" });
  const desk = await visit(`${server.adminLink()}&desk=schematic`, TABLET);
  const turnout: Target = { kind: "turnout", id: "t1.Switch" };
  await tap(desk, turnout);
  await tap(desk, turnout);
  await expect.poll(async () => (await server.state()).switches["t1.Switch"]).toBe(1);
  await button(desk, "Lock Turnout 1").tap();
  await sees(desk, "locked");

  await send({ type: "pause" });
  await send({ type: "autopilot", train: "down", stops: [{ spot: "east" }] });
  await send({ type: "lockSwitch", switch: "t2.Switch", locked: true });
  await send({ type: "step", ticks: 2700 });
  await sees(desk, /Down is stuck\. Unlock Turnout \d\./);
  await button(desk, "Unlock it").tap();
  await expect.poll(async () => (await server.state()).locked).toHaveLength(1);
  const reservedAfterStep = async () => {
    await send({ type: "step", ticks: 10 });
    return server.call<unknown[]>("GET", "/layouts/yard/reservations");
  };
  await expect.poll(reservedAfterStep).toHaveLength(1);
  await desk.waitForFunction(() => window.highballSchematic?.reserved.length);
  await send({ type: "step", ticks: 900 });
  await sees(desk, /Down\s+Now at Colne, Quay/);

  await send({ type: "extend", node: "east.B", shape: "straight", length: 80, objId: "pier" });
  await tap(desk, { kind: "track", edge: "pier", ess: 40 });
  await sees(desk, "From track near Colne: tap the exit");
});
