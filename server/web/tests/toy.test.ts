// Toy mode, by touch alone, on a phone.

import type { Page } from "playwright-core";
import { expect } from "vitest";
import { hasPieces, openEnds, pixelOf, trackOf } from "./support/building";
import { button, test } from "./support/club";
import { ADMIN_TOKEN } from "./support/server";

const PHONE = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true };

async function tap(page: Page, ...names: string[]): Promise<void> {
  for (const name of names) await button(page, name).tap();
}

const times = (count: number, name: string) => Array.from({ length: count }, () => name);

test("a child builds a figure of eight, drags a train round it, clears it and has it back", async ({
  server,
  visit,
}) => {
  const page = await visit(`${server.origin}/#token=${ADMIN_TOKEN}`, { ...PHONE, webgl: true });
  const [track, state] = [() => trackOf(server, "toy-railway"), () => server.state("toy-railway")];
  await tap(page, "New toy layout", ...times(3, "Straight"), ...times(6, "Left"), "Right", "Back", "Straight");
  await hasPieces(server, "toy-railway", 10);
  expect((await state()).look).toBe("toy");

  await tap(page, "Straight");
  await button(page, "Bridge").waitFor();
  expect((await page.locator("main").innerText()).trim()).toBe("");
  await tap(page, "Crossing", "Straight", "Right", "Right", "Close my loop");
  await expect.poll(async () => openEnds(await track())).toEqual([]);

  await tap(page, "Add a train");
  await expect.poll(async () => (await state()).trains).toHaveLength(1);
  const engine = async () => (await state()).trains[0]?.vehicles[0]?.transformation ?? [];
  const [from = [], forward = []] = await engine();
  const to = from.map((coordinate, axis) => coordinate + 12 * (forward[axis] ?? 0));
  const [start, finish] = [await pixelOf(page, from, "scene"), await pixelOf(page, to, "scene")];
  const screen = await page.context().newCDPSession(page);
  const touch = (type: "touchStart" | "touchMove" | "touchEnd", ...places: [number, number][]) =>
    screen.send("Input.dispatchTouchEvent", { type, touchPoints: places.map(([x, y]) => ({ x, y })) });
  await touch("touchStart", start);
  await touch("touchMove", finish);
  const miss = async () => Math.hypot(...((await engine())[0] ?? []).map((at, axis) => at - (to[axis] ?? 0)));
  await expect.poll(async () => (await miss()) < 4 && (await state()).trains[0]?.speed === 0).toBe(true);
  await touch("touchEnd");
  // The finger took the train, and not the camera.
  expect(await pixelOf(page, from, "scene")).toEqual(start);

  await tap(page, "Tree");
  await page.touchscreen.tap(...(await pixelOf(page, [60, 0, -30], "scene")));
  await expect.poll(async () => (await track()).scenery).toMatchObject([{ kind: "tree" }]);

  const built = await track();
  await tap(page, "Clear", "Yes");
  await hasPieces(server, "toy-railway", 0);
  expect((await state()).trains).toEqual([]);
  await tap(page, "Undo");
  await expect.poll(async () => (await track()).edges.length).toBe(built.edges.length);
  await tap(page, "Go");
  await expect.poll(async () => (await state()).trains[0]?.speed).toBeGreaterThan(0);
});

test("a member's new layout takes this one's place, after a question, and can have a bridge", async ({
  server,
  visit,
}) => {
  const page = await visit(await server.memberLink("Kit", "builder"), PHONE);
  await tap(page, "Build", "Toy mode", "New layout", "No");
  expect((await server.state()).trains).toHaveLength(2);
  await tap(page, "New layout", "Yes");
  await expect.poll(() => server.state()).toMatchObject({ look: "toy", trains: [] });

  await tap(page, ...times(3, "Straight"), ...times(6, "Left"), "Straight", "Straight", "Bridge");
  const highest = async () =>
    Math.max(...(await trackOf(server, "yard")).nodes.map(({ position }) => position[1] ?? 0));
  await expect.poll(highest).toBeGreaterThan(4.5);
  // Back takes the whole bridge away, ramps and all.
  await tap(page, "Back");
  await expect.poll(highest).toBe(0);
  await hasPieces(server, "yard", 10);

  await page.reload();
  await tap(page, "Leave toy mode");
  await button(page, "Build").waitFor();
});

test("a child drives either of two trains, and rubs one out", async ({ server, visit }) => {
  const page = await visit(await server.memberLink("Kit", "builder"), PHONE);
  await tap(page, "Build", "Toy mode", "Pilot", "Go");
  await expect.poll(() => server.train("shunter")).toMatchObject({ driverName: "Kit" });
  await tap(page, "Remove");
  const [position = []] = (await server.train()).vehicles[0]?.transformation ?? [];
  await page.touchscreen.tap(...(await pixelOf(page, position, "map")));
  await expect.poll(async () => (await server.state()).trains.map(({ id }) => id)).toEqual(["shunter"]);
});
