// The full builder, alone and with company.

import type { Page } from "playwright-core";
import { expect } from "vitest";
import type { Shape } from "../src/protocol";
import { clickAt, hasPieces, inkAt, openEnds, pieceCount, pixelOf, trackOf } from "./support/building";
import { button, press, sees, test } from "./support/club";
import { ADMIN_TOKEN, type Server } from "./support/server";

const LAPTOP = { viewport: { width: 1200, height: 720 } };

const line = (objId: string, vectorA: number[], vectorB: number[]) => ({ objId, type: "section", vectorA, vectorB });
const near = (position: number[]) => position.map((coordinate) => expect.closeTo(coordinate, 0));

/** Members belong to the yard, so it is the yard that is given other track. */
async function relay(server: Server, ...pieces: object[]): Promise<void> {
  await server.call("PUT", "/layouts/yard?replace=true", { version: 1, pieces });
}

async function startBuilding(page: Page): Promise<void> {
  await button(page, "Build").click();
  await button(page, "Turnout left").waitFor();
}

test("an oval with a siding is built from nothing, and a train runs a lap of it", async ({ server, visit }) => {
  const page = await visit(`${server.origin}/#token=${ADMIN_TOKEN}`, { ...LAPTOP, webgl: true });
  await button(page, "New empty layout").click();
  await page.getByLabel("Name").fill("Oval");
  await press(page, "Save");

  await button(page, "Straight").click();
  await page.getByLabel("Length, m").fill("40");
  await button(page, "Lay").click();
  await button(page, "Left").click();
  await page.getByLabel("Radius, m").fill("30");
  await page.getByLabel("Angle, °").fill("60");
  await button(page, "Lay left").click();
  // Faster than the server answers, and with one wrong piece.
  await page.keyboard.type("iiop");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("iii");
  expect(openEnds(await hasPieces(server, "oval", 8))).toEqual([]);

  await button(page, "Turnout").click();
  await clickAt(page, [10, 0, 0], "scene");
  for (const name of ["Other side", "Put it in", "Lay straight"]) await button(page, name).click();
  // The siding's end is beyond the branch, outside the oval.
  const siding = async () => openEnds(await trackOf(server, "oval")).map(({ position }) => (position[2] ?? 0) > 15);
  await expect.poll(siding).toEqual([true]);
  expect((await trackOf(server, "oval")).switches).toHaveLength(1);

  await button(page, "Drive").click();
  await button(page, "Add a train").click();
  await sees(page, "Slide to drive");
  await page.getByLabel("Throttle").fill("100");
  let [turned, last]: [number, number | undefined] = [0, undefined];
  const laps = async () => {
    const [x = 0, , z = 0] = (await server.state("oval")).trains[0]?.vehicles[0]?.transformation[0] ?? [];
    const bearing = Math.atan2(z + 30, x - 20);
    turned += Math.atan2(Math.sin(bearing - (last ?? bearing)), Math.cos(bearing - (last ?? bearing)));
    last = bearing;
    return Math.abs(turned) / (2 * Math.PI);
  };
  await expect.poll(laps).toBeGreaterThan(1);
});

test("two builders see each other's cursors and a red ghost, and each undoes their own", async ({ server, visit }) => {
  await relay(server, line("west", [0, 0, 0], [60, 0, 0]), line("north", [90, 0, -90], [90, 0, -30]));
  const ann = await visit(await server.memberLink("Ann", "builder"), LAPTOP);
  await startBuilding(ann);
  await clickAt(ann, [60, 0, 0], "map");
  await expect.poll(() => inkAt(ann, [77, 0, 0])).toBe("pale");

  // Bob comes later, and still sees where Ann is.
  const bob = await visit(await server.memberLink("Bob", "builder"), LAPTOP);
  await startBuilding(bob);
  const missOfCursor = (page: Page, name: string, position: number[]) =>
    page.evaluate(
      ({ name, position }) => {
        const overlay = window.highball?.map.overlay;
        const [cursor, place] = [overlay?.cursorAt(name), overlay?.pixelOf(position)];
        return cursor && place ? Math.hypot(cursor.x - place.x, cursor.y - place.y) : Infinity;
      },
      { name, position },
    );
  await expect.poll(() => missOfCursor(bob, "Ann", [60, 0, 0])).toBeLessThan(2);
  await bob.mouse.move(...(await pixelOf(bob, [30, 0, -40], "map")));
  await expect.poll(() => missOfCursor(ann, "Bob", [30, 0, -40])).toBeLessThan(2);

  // Her mouse still rests on the end that this piece takes.
  await ann.keyboard.press("o");
  await hasPieces(server, "yard", 3);
  await expect.poll(() => inkAt(ann, [97, 0, 0])).toBe("pale");
  await bob.getByLabel("Length, m").fill("60");
  await bob.keyboard.press("Enter");
  await hasPieces(server, "yard", 4);
  await expect.poll(() => inkAt(ann, [97, 0, 0])).toBe("red");
  await sees(ann, "That would run into what is built");

  // Ann's undo passes over Bob's later piece.
  await ann.keyboard.press("Control+z");
  const ends = async () => openEnds(await trackOf(server, "yard")).map(({ position }) => position);
  await hasPieces(server, "yard", 3);
  expect(await ends()).toEqual(expect.arrayContaining([near([60, 0, 0]), near([90, 0, 30])]));
  await button(ann, "Undo").click();
  await expect.poll(() => ann.getByRole("alert").innerText()).toMatch(/undo|take back/i);
  await button(ann, "Redo").click();
  await hasPieces(server, "yard", 4);
  await ann.getByRole("status").getByRole("button", { name: "Crossing" }).click();
  await expect.poll(ends).toEqual(expect.arrayContaining([near([100, 0, 0])]));

  // Now Ann's crossing rests on Bob's piece.
  const before = await trackOf(server, "yard");
  await button(bob, "Undo").click();
  await expect.poll(() => bob.getByRole("alert").innerText()).toMatch(/\w+/);
  expect(await trackOf(server, "yard")).toEqual(before);
  await button(bob, "Drive").click();
  await expect.poll(() => missOfCursor(ann, "Bob", [0, 0, 0])).toBe(Infinity);
});

test("the tools start, join, raise, furnish, remove and clear", async ({ server, visit }) => {
  await relay(server, line("west", [0, 0, 0], [60, 0, 0]), line("far", [0, 0, -90], [200, 0, -90]));
  const page = await visit(await server.memberLink("Ann", "builder"), LAPTOP);
  const track = () => trackOf(server, "yard");
  await startBuilding(page);
  await clickAt(page, [140, 0, -20], "map");
  await button(page, "Turn").click();
  await button(page, "Lay").click();
  const [start, end] = openEnds(await hasPieces(server, "yard", 3)).slice(-2);
  expect([start?.position, end?.position]).toEqual([near([140, 0, -20]), near([157.3, 0, -30])]);

  await clickAt(page, [60, 0, 0], "map");
  await button(page, "Join").click();
  await clickAt(page, [140, 0, -20], "map");
  await expect.poll(async () => openEnds(await track())).toHaveLength(4);

  await button(page, "Height").click();
  await clickAt(page, [200, 0, -90], "map");
  await page.getByLabel("Height, m").fill("4");
  await press(page, "Set");
  await expect.poll(async () => (await track()).nodes.find(({ objId }) => objId === "far.B")?.position[1]).toBe(4);

  await button(page, "Platform").click();
  await clickAt(page, [30, 0, -12], "map");
  await button(page, "Tree").click();
  await clickAt(page, [30, 0, -50], "map");
  const scenery = async () => Object.fromEntries((await track()).scenery?.map((it) => [it.kind, it.position]) ?? []);
  await expect.poll(scenery).toEqual({ platform: near([30, 0, -3.7]), tree: near([30, 0, -50]) });

  const pieces = pieceCount(await track());
  await button(page, "Remove").click();
  await clickAt(page, [30, 0, -50], "map");
  await clickAt(page, [100, 2, -90], "map");
  await hasPieces(server, "yard", pieces - 1);
  expect(Object.keys(await scenery())).toEqual(["platform"]);

  await button(page, "Clear").click();
  await press(page, "Clear");
  await hasPieces(server, "yard", 0);
  await button(page, "Undo").click();
  await hasPieces(server, "yard", pieces - 1);
});

test("the palette has every shape, lays one by its branch and lays a path", async ({ server, visit }) => {
  await relay(server);
  const page = await visit(await server.memberLink("Ann", "builder"), LAPTOP);
  await startBuilding(page);
  const shapes = await server.call<Shape[]>("GET", "/shapes");
  expect(await page.getByRole("group", { name: "Shapes" }).getByRole("button").count()).toBe(shapes.length);

  await button(page, "Right").click();
  await page.getByLabel("Radius, m").fill("1");
  await expect
    .poll(() => page.locator(".advice .warning").innerText())
    .toMatch(/^Radius must be from [\d.,]+ m to [\d.,]+ m/);

  await button(page, "Path").click();
  await button(page, "Points and sections…").click();
  await page.getByLabel("Points", { exact: true }).fill("0 0 0\n10 0");
  await press(page, "Show it");
  await sees(page, "“10 0” is not three numbers");
  await page.getByLabel("Points", { exact: true }).fill("0 0 0\n10 0 0\n20 0 0\n30 0 0\n40 0 0");
  await page.getByLabel("Turn twists").fill("1");
  await press(page, "Show it");
  await button(page, "Lay").click();
  await button(page, "Turnout left").click();
  await page.getByLabel("Join by").selectOption("End 3");
  await button(page, "Lay").click();

  const { nodes } = await hasPieces(server, "yard", 2);
  expect(nodes.find(({ objId }) => objId.endsWith(".B1"))).toMatchObject({ position: near([40, 0, 0]) });
  const { pieces } = await server.call<{ pieces: object[] }>("GET", "/layouts/yard/document");
  expect(pieces).toContainEqual(
    expect.objectContaining({ type: "path", sections: [{ start: 0, options: { turnTwists: 1 } }, expect.anything()] }),
  );
});

test("only builders are offered the builder, and it closes with the role", async ({ server, visit }) => {
  const page = await visit(await server.memberLink("Ann", "builder"));
  await startBuilding(page);
  const [ann] = await server.call<{ id: string }[]>("GET", "/layouts/yard/members");
  await server.call("PATCH", `/layouts/yard/members/${ann?.id}`, { role: "dispatcher" });
  await sees(page, "Slide to drive");
  await page.keyboard.press("b");
  expect([await button(page, "Build").count(), await button(page, "Lay").count()]).toEqual([0, 0]);
});

test("two ends that nearly meet are joined by pointing", async ({ server, visit }) => {
  await relay(server, line("west", [0, 0, 0], [60, 0, 0]), line("east", [60.5, 0, 0.6], [120, 0, 0.6]));
  const page = await visit(await server.memberLink("Ann", "builder"), LAPTOP);
  await startBuilding(page);
  await clickAt(page, [60, 0, 0], "map");
  await button(page, "Join").click();
  await clickAt(page, [60.5, 0, 0.6], "map");
  const open = async () => openEnds(await trackOf(server, "yard")).map(({ objId }) => objId);
  await expect.poll(async () => (await open()).sort()).toEqual(["east.B", "west.A"]);
});
