// Roads and cars: driving by keys and by touch, drawing and importing roads, and racing.

import type { Page } from "playwright-core";
import { expect } from "vitest";
import type { CarState, RoadGraph } from "../src/protocol";
import { clickAt, inkAt, pixelOf } from "./support/building";
import { button, choose, drop, dropFiles, press, sees, test } from "./support/club";
import { KART_TRACK, RING } from "./support/plans";
import type { Server } from "./support/server";

const open = (server: Server, plan: object = RING) => server.call("PUT", "/layouts/yard?replace=true", plan);
const order = (server: Server, command: object) => server.call("POST", "/layouts/yard/commands", command);
const roads = (server: Server) => server.call<RoadGraph[]>("GET", "/layouts/yard/roads");
const cars = (server: Server) => server.call<CarState[]>("GET", "/layouts/yard/cars");
const red = (server: Server) => expect.poll(async () => (await cars(server)).find(({ id }) => id === "red"));

const LOCK = expect.closeTo(Math.PI / 6, 3);

async function getIn(page: Page): Promise<void> {
  await button(page, "Cars").click();
  await press(page, "Drive Red");
}

test("a car is tapped in the scene and driven by keys, which leave the train alone", async ({ server, visit }) => {
  await open(server);
  const watcher = await visit(await server.memberLink("Second"));
  const page = await visit(await server.memberLink("First"), { webgl: true });
  await sees(page, "Slide to drive");
  await order(server, { type: "removeCar", car: "red" });
  await order(server, { type: "placeCar", car: { ...RING.cars[0], position: [-120, 0, 20] } });
  await clickAt(page, [-118.5, 0.7, 20], "scene");
  await sees(page, "Parked");
  expect(await button(page, "Follow").getAttribute("aria-pressed")).toBe("true");

  for (const key of ["Space", "d"]) await page.keyboard.down(key);
  await red(server).toMatchObject({ speed: 2, theta: LOCK, driverName: "First" });
  await button(watcher, "People").click();
  await sees(watcher, "driver · driving Red");
  for (const key of ["Space", "d"]) await page.keyboard.up(key);
  await red(server).toMatchObject({ speed: 0, theta: 0 });

  for (const key of ["s", "ArrowLeft"]) await page.keyboard.down(key);
  await red(server).toMatchObject({ speed: -2, theta: expect.closeTo(-Math.PI / 6, 3) });
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await red(server).toMatchObject({ speed: 0, theta: 0 });
  expect(await server.train()).toMatchObject({ throttle: 0, driver: null });

  await page.keyboard.press("v");
  await sees(page, "Slide to drive");
  await red(server).toMatchObject({ driver: null });
});

test("two fingers steer and accelerate on a phone", async ({ server, visit }) => {
  await open(server);
  const viewport = { width: 390, height: 844 };
  const page = await visit(await server.memberLink("First"), { viewport, isMobile: true, hasTouch: true });
  await getIn(page);
  const fingerOn = async (name: string, id: number) => {
    const { x, y, width, height } = (await button(page, name).boundingBox()) ?? expect.unreachable();
    expect([x >= 0, x + width <= 390, y + height <= 844, Math.min(width, height) > 60]).not.toContain(false);
    return { x: x + width / 2, y: y + height / 2, id };
  };
  const [go, right] = [await fingerOn("Go", 0), await fingerOn("Steer right", 1)];
  const screen = await page.context().newCDPSession(page);
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [go] });
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [go, right] });
  await red(server).toMatchObject({ speed: 2, theta: LOCK });
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [right] });
  await red(server).toMatchObject({ speed: 2, theta: 0 });
  await screen.send("Input.dispatchTouchEvent", { type: "touchCancel", touchPoints: [] });
  await red(server).toMatchObject({ speed: 0, driverName: "First" });
  await button(page, "Park").tap();
  await sees(page, "Parked");
});

test("a key that is held through a lost connection does not start the car again", async ({ server, visit }) => {
  await open(server);
  const page = await visit(await server.memberLink("First"));
  await getIn(page);
  await page.keyboard.down("Space");
  await red(server).toMatchObject({ speed: 2 });
  await server.kill();
  await sees(page, "Connection lost");
  await server.start();
  await sees(page, "Parked");
  await page.keyboard.down("Space");
  await page.keyboard.down("a");
  await red(server).toMatchObject({ speed: 0, theta: expect.closeTo(-Math.PI / 6, 3) });
});

test("a train that a car stops says so", async ({ server, visit }) => {
  await open(server, { ...RING, cars: [{ id: "red", name: "Red", position: [-245, 0, 1], heading: Math.PI / 2 }] });
  const page = await visit(await server.memberLink("First"));
  await page.getByLabel("Throttle").fill("100");
  await sees(page, "Red is on the rails");
});

test("a builder draws a road, takes it back, and removes another", async ({ server, visit }) => {
  await open(server);
  const page = await visit(await server.memberLink("First", "builder"), { viewport: { width: 1200, height: 800 } });
  for (const name of ["Build", "Road"]) await button(page, name).click();
  await page.getByLabel("Kind").selectOption({ index: 1 });
  await page.getByLabel("Width, m").fill("10");
  await press(page, "Draw it");
  await clickAt(page, [-250, 0, 60], "map");
  await page.mouse.move(...(await pixelOf(page, [-150, 0, 60], "map")));
  await expect.poll(() => inkAt(page, [-200, 0, 64])).toBe("pale");
  expect(await inkAt(page, [-200, 0, 67])).toBe("none");
  for (const x of [-150, -100]) await clickAt(page, [x, 0, 60], "map");
  for (const name of ["Last point off", "Lay the road"]) await button(page, name).click();

  await expect.poll(() => roads(server)).toHaveLength(2);
  const drawn = (await roads(server)).find(({ name }) => name === "Road");
  expect(drawn?.lapLength).toBeGreaterThan(200);
  expect(Math.max(...(drawn?.quads.flat().map(([x = 0]) => x) ?? []))).toBeLessThan(-110);
  await button(page, "Undo").click();
  await expect.poll(() => roads(server)).toHaveLength(1);
  await button(page, "Remove").click();
  await clickAt(page, [0, 0, 40], "map");
  await expect.poll(() => roads(server)).toEqual([]);
});

test("SuperTuxKart's files become a road beside the railway, whatever they are called", async ({ server, visit }) => {
  const page = await visit(await server.memberLink("First", "builder"));
  await sees(page, "Slide to drive");
  await drop(page, "quads.xml", KART_TRACK.quads.replace('"1:3"', '"one"'));
  await press(page, "Import");
  await sees(page, /This road cannot be laid[\s\S]*line 6/);
  await press(page, "Close");

  await dropFiles(page, {
    "QUADS.XML": Buffer.from(`\ufeff${KART_TRACK.graph}`, "utf16le"),
    "readme.txt": Buffer.from("A square"),
    other: Buffer.from(`\ufeff${KART_TRACK.quads}`),
  });
  await page.getByLabel("Name").fill("<b>Square</b>");
  await press(page, "Import");
  await choose(page, "Roads and cars");
  await sees(page, /<b>Square<\/b>\s+\d+ m a lap/);
  const [road] = await roads(server);
  expect(road?.nodes.map(({ successors }) => successors)).toEqual([[1], [2], [3], [0, 4], [0]]);
  expect(road?.quads.flat().filter(([x = 0, y]) => x < 200 || y !== 0)).toEqual([]);

  const driver = await visit(await server.memberLink("Second"));
  await sees(driver, "Slide to drive");
  await drop(driver, "graph.xml", KART_TRACK.graph);
  await sees(driver, "Only a builder or an owner can import a road");
});

test("a dispatcher puts cars down and races them, and a viewer sees the result", async ({ server, visit }) => {
  await open(server, { version: 1, pieces: [], roads: RING.roads });
  const viewer = await visit(await server.memberLink("Second", "viewer"));
  const page = await visit(await server.memberLink("First", "dispatcher"));
  for (const kind of ["Kart", "Saloon", "Bus"]) {
    await button(page, "Cars").click();
    await press(page, "Add a car");
    await page.getByLabel("Kind").selectOption(kind);
    await press(page, "Put it down");
    if (kind === "Bus") await clickAt(page, [0, 0, -40], "map");
    else await button(page, "At the start").click();
    await expect.poll(() => cars(server)).toContainEqual(expect.objectContaining({ name: kind, selfDriving: true }));
  }
  await button(page, "Cars").click();
  for (const name of ["Remove Bus", "Remove", "Race on Ring"]) await press(page, name);
  await page.getByLabel("Laps").fill("1");
  await press(page, "Start the race");

  await expect.poll(() => viewer.getByRole("timer").innerText()).toMatch(/^[123]$/);
  await sees(viewer, "Lap 1/1");
  await sees(viewer, "1 lap · Result");
  const standings = await viewer.getByRole("list", { name: "Standings" }).innerText();
  expect(standings).toMatch(/^1\s+(Kart|Saloon)\s+0:\d\d\.\d\d\s+2\s+(Kart|Saloon)\s+0:\d\d\.\d\d$/);
  await button(page, "Cars").click();
  await press(page, "End race on Ring");
  await viewer.getByRole("list", { name: "Standings" }).waitFor({ state: "hidden" });
});

test("a builder is told where a road passes under raised track, and that a road takes its cars with it", async ({
  server,
  visit,
}) => {
  const viaduct = {
    objId: "viaduct",
    name: "Viaduct",
    type: "section",
    vectorA: [-200, 8, 0],
    vectorB: [-200, 8, 120],
  };
  await open(server, {
    ...RING,
    pieces: [{ objId: "low", type: "section", vectorA: [-300, 0, -60], vectorB: [-260, 0, -60] }, viaduct],
    trains: [],
  });
  const page = await visit(await server.memberLink("First", "builder"), { viewport: { width: 1200, height: 800 } });
  await choose(page, "Roads and cars", "Remove Ring");
  await sees(page, "its cars removed with it");
  for (const name of ["Build", "Road", "Draw it"]) await button(page, name).click();
  for (const x of [-250, -150]) await clickAt(page, [x, 0, 70], "map");
  await sees(page, "The road passes under raised track near Viaduct");
});
