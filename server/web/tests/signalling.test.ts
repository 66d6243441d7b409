// Signals, routes, schedules and the fast clock.

import { expect } from "vitest";
import { button, panel, pointAt, press, sees, test } from "./support/club";
import type { Server } from "./support/server";

const railcar = (id: string) => [{ id: `${id}-1`, stock: "railcar" }];

/** The turnout is set for the quay, where Spare stands. `junction` lays the halt on its branch. */
const JUNCTION = {
  version: 1,
  pieces: [
    { objId: "main", type: "section", vectorA: [0, 0, 0], vectorB: [120, 0, 0], neighbourB: "t1.A" },
    { objId: "t1", type: "turnoutLeft", vectorA: [120, 0, 0], vectorB0: [150, 0, 0], R: 60 },
    { objId: "quay", type: "section", vectorA: [150, 0, 0], vectorB: [260, 0, 0], neighbourA: "t1.B0" },
  ],
  trains: [
    { id: "local", name: "Local", edge: "main", ess: 40, acceleration: 4, braking: 4, vehicles: railcar("local") },
    { id: "spare", name: "Spare", edge: "quay", ess: 70, vehicles: railcar("spare") },
  ],
  spots: [{ id: "town", name: "Town", kind: "platform", edges: ["main"] }],
};

async function junction(server: Server) {
  await server.call("PUT", "/layouts/junction", JUNCTION);
  const order = (command: object) => server.call("POST", "/layouts/junction/commands", command);
  await order({ type: "extend", node: "t1.B1", shape: "straight", length: 80, objId: "halt" });
  const state = () => server.state("junction");
  const local = async () => (await state()).trains.find(({ id }) => id === "local");
  return { link: server.adminLink("junction"), order, state, local };
}

test("a dispatcher sets a route on the map, is told what is in the way, and cancels", async ({ server, visit }) => {
  const { link, order, state } = await junction(server);
  const page = await visit(link);
  for (const name of ["Dispatch", "Set a route"]) await button(page, name).click();
  await pointAt(page, ["main", 30], "map");
  await sees(page, "From Local: point at the goal");
  await pointAt(page, ["quay", 100], "map");
  await sees(page, "Spare is in the way");
  await pointAt(page, ["halt", 60], "map");
  await sees(page, "To track near Town");
  expect((await state()).switches["t1.Switch"]).toBe(1);

  const metres = async () =>
    Number((await panel(page).getByRole("listitem").filter({ hasText: "to track" }).innerText()).match(/(\d+) m/)?.[1]);
  const whole = await metres();
  await order({ type: "deltaEss", train: "local", deltaEss: 108 });
  await expect.poll(metres).toBeLessThan(whole - 70);
  await sees(page, "Local to track near Town");
  await button(page, "Cancel").click();
  await expect.poll(async () => (await state()).routes).toEqual([]);
  await page.getByText("to track near").waitFor({ state: "hidden" });
});

test("a train is placed in a spot, and a route is set to one", async ({ server, visit }) => {
  const { link, order, state } = await junction(server);
  await order({ type: "setSpot", spot: { id: "halt", name: "Halt", edges: ["halt"] } });
  const page = await visit(link, { viewport: { width: 1200, height: 800 } });
  await button(page, "Dispatch").click();
  await page.getByLabel("To a spot").selectOption("Halt");
  await pointAt(page, ["main", 30], "map");
  await sees(page, "To Halt");
  expect((await state()).routes?.[0]?.parts.at(-1)).toMatchObject({ edge: "halt", to: 79 });

  await press(page, "Trains");
  await page.getByLabel("Where").selectOption("Halt");
  await press(page, "Shunter");
  const edges = async () => (await state()).trains.map(({ vehicles }) => vehicles[0]?.axles?.[0]?.parentEdge);
  await expect.poll(edges).toContain("halt");
});

test("a train is given a schedule, taken over, and given back", async ({ server, visit }) => {
  const { link, local } = await junction(server);
  const page = await visit(link, { viewport: { width: 1200, height: 800 } });
  await button(page, "Dispatch").click();
  await button(page, "Schedule").first().click();
  await button(page, "Start the schedule").click();
  await expect.poll(() => page.getByRole("alert").innerText()).toBe("Choose at least one stop.");
  await button(page, "Point at stops").click();
  await pointAt(page, ["halt", 40], "map");
  await page.getByLabel("Add a spot").selectOption("Town");
  await page.getByLabel("Dwell, s").first().fill("1");
  await page.getByLabel("Departure").last().fill("08:30");
  await page.getByLabel("Repeat").check();
  await page.getByLabel("Forwards only").check();
  await button(page, "Start the schedule").click();
  await sees(page, /Stop \d: /);
  await page.getByLabel("Forwards only").uncheck();
  await page.getByLabel("Times come round").fill("30");
  await button(page, "Start the schedule").click();
  await sees(page, "Drives itself");
  expect((await local())?.autopilot).toMatchObject({
    stops: [
      { edge: "halt", dwell: 1 },
      { spot: "town", dwell: 10, departure: "08:30" },
    ],
    repeat: true,
    reverse: true,
    every: 30,
  });

  await page.getByLabel("Throttle").fill("2");
  await sees(page, "You are driving");
  await sees(page, "Schedule suspended");
  await button(page, "Resume schedule").click();
  await sees(page, "Drives itself");
  await sees(page, "To Town");
  expect((await local())?.autopilot?.arrivals).toBeGreaterThan(0);

  await button(page, "Schedule").first().click();
  await button(page, "Remove the schedule").click();
  await expect.poll(async () => (await local())?.autopilot ?? null).toBeNull();
});

test("a builder puts up, turns and takes down signals, and sets a limit", async ({ server, visit }) => {
  const { link, state } = await junction(server);
  const signals = async () => (await state()).signals;
  const page = await visit(link);
  for (const name of ["Build", "Signal"]) await button(page, name).click();
  await pointAt(page, ["main", 90], "map");
  await expect.poll(signals).toMatchObject([{ edge: "main", isAtoB: true }]);
  await button(page, "Turn round").click();
  await expect.poll(signals).toMatchObject([{ edge: "main", isAtoB: false }]);
  await button(page, "Take it down").click();
  await expect.poll(signals).toEqual([]);
  await button(page, "Signal the whole layout").click();
  await expect.poll(async () => (await signals()).length).toBeGreaterThanOrEqual(3);
  await button(page, "Remove all").click();
  await expect.poll(signals).toEqual([]);

  await button(page, "Limit").click();
  await pointAt(page, ["main", 90], "map");
  await page.getByLabel("Limit, km/h").fill("36");
  await press(page, "Set");
  await expect.poll(async () => (await state()).speedLimits).toEqual({ main: 10 });
  await button(page, "Drive").click();
  await page.getByLabel("Speed limit 36 km/h").waitFor();
  for (const name of ["Build", "Limit"]) await button(page, name).click();
  await pointAt(page, ["main", 90], "map");
  await press(page, "Lift the limit");
  await expect.poll(async () => (await state()).speedLimits).toEqual({});
});

test("the cab shows the next signal, and a driver who passes it at red is told", async ({ server, visit }) => {
  const { link, order, state, local } = await junction(server);
  await order({ type: "placeSignal", signal: { edge: "main", ess: 50 } });
  const page = await visit(link);
  await sees(page, /Red in \d+ m/);
  await order({ type: "setSwitch", switch: "t1.Switch", state: 1 });
  await sees(page, /Yellow in \d+ m/);
  await button(page, "Reverse").click();
  await sees(page, "No signal ahead");
  await button(page, "Forward").click();
  await order({ type: "setSwitch", switch: "t1.Switch", state: 0 });

  await button(page, "Dispatch").click();
  await page.getByLabel("Past a red signal").selectOption({ index: 1 });
  await expect.poll(async () => (await state()).signalRule).toBe("brake");
  await page.getByLabel("Throttle").fill("30");
  await sees(page, "You passed a red signal, and your train was braked");
  await expect.poll(local).toMatchObject({ throttle: 0, speed: 0 });
});

test("everybody sees the clock that a dispatcher sets, and night falls in the scene", async ({ server, visit }) => {
  const viewer = await visit(await server.memberLink("Second", "viewer"), { webgl: true });
  const page = await visit(server.adminLink());
  const brightness = async () =>
    viewer.evaluate(
      async (png) => {
        const picture = await createImageBitmap(new Blob([Uint8Array.from(png)]));
        const brush = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
        brush?.drawImage(picture, 0, 0);
        const { data = [] } = brush?.getImageData(0, 0, picture.width, picture.height) ?? {};
        return [...data].reduce((sum, value, index) => sum + (index % 4 === 1 ? value : 0), 0) / (data.length / 4);
      },
      [...(await viewer.screenshot({ clip: { x: 350, y: 250, width: 100, height: 100 } }))],
    );
  await expect.poll(brightness).toBeGreaterThan(110);

  for (const name of ["Dispatch", "Clock"]) await button(page, name).click();
  await page.getByLabel("Time", { exact: true }).fill("23:00");
  await page.getByLabel("Rate").fill("0");
  await press(page, "Set");
  await sees(viewer, /23:00\s+stopped/);
  await expect.poll(brightness).toBeLessThan(100);
  expect(await brightness()).toBeGreaterThan(30);

  await press(page, "Clock");
  await page.getByLabel("Rate").fill("60");
  await press(page, "Set");
  await sees(viewer, /23:(0[2-9]|[1-5]\d)\s+×60/);
  await press(page, "Clock");
  await press(page, "Take the clock away");
  await viewer.getByRole("timer", { name: "Fast clock" }).waitFor({ state: "hidden" });
});

test("the cab never shows a green signal as red when it has been passed", async ({ server, visit }) => {
  const { link, order, local } = await junction(server);
  await order({ type: "setSwitch", switch: "t1.Switch", state: 1 });
  await order({ type: "placeSignal", signal: { edge: "main", ess: 60 } });
  const page = await visit(link);
  await sees(page, /Yellow in \d+ m/);
  await page.evaluate(() => {
    const lamp = document.querySelector<HTMLElement>(".signal") as HTMLElement;
    new MutationObserver(
      () => lamp.dataset.aspect === "red" && document.body.toggleAttribute("data-red", true),
    ).observe(lamp, { attributes: true });
  });
  await page.getByLabel("Throttle").fill("40");
  await sees(page, "No signal ahead");
  expect((await local())?.speed).toBeGreaterThan(0);
  expect(await page.locator("body[data-red]").count()).toBe(0);
});
