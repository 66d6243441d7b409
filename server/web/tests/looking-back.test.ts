// Looking back at a session: on the map and on the desk, after a crash, and with no way to change the present.

import type { Page } from "playwright-core";
import { expect } from "vitest";
import type { LookBack, Session } from "../src/protocol";
import { button, choose, placeOf, sees, test } from "./support/club";
import { faultsOfScreen } from "./support/measure";
import { TWO_BRANCHES } from "./support/plans";

/** Where the schematic has an engine, and whether it has the track that was laid later. */
function onSchematic(page: Page) {
  return page.evaluate(() => {
    const picture = window.highballSchematic;
    const hasLater = picture?.placeOf({ kind: "track", edge: "later", ess: 1 }) !== undefined;
    return { x: picture?.placeOf({ kind: "train", id: "north" })?.x, hasLater };
  });
}

test("a dispatcher scrubs through a session after a crash, and cannot change the present", async ({
  server,
  visit,
}) => {
  const command = (body: object) => server.call("POST", "/layouts/yard/commands", body);
  await server.call("PUT", "/layouts/yard?replace=true", TWO_BRANCHES);
  await command({ type: "pause" });
  await command({ type: "startSession", seed: 1, robots: true });
  await command({ type: "step", ticks: 9000 });
  const { jobs } = await server.call<Session>("GET", "/layouts/yard/session");
  expect(jobs.map(({ status }) => status)).toEqual(["done", "done"]);
  await command({ type: "endSession" });
  await command({ type: "extend", shape: "straight", objId: "later", position: [0, 0, 300] });
  // Each of these clips counts as the least, 16 KiB, and their track and schematic together as less.
  const isStored = ({ sessions, bytes }: LookBack) => Math.floor(bytes / 16_384) === sessions[0]?.clips.length;
  await expect.poll(async () => isStored(await server.call("GET", "/layouts/yard/look-back"))).toBe(true);
  await server.kill();
  await server.start();
  const present = await server.state();

  const page = await visit(await server.memberLink("Dee", "dispatcher"), { viewport: { width: 360, height: 640 } });
  await choose(page, "Look back");
  await sees(page, /0:00 .*Milk Run begins.*0\/2/s);
  expect(await page.evaluate(faultsOfScreen)).toEqual([]);
  await page.mouse.click(...(await placeOf(page, "north-t.Switch", "map")));
  await page.keyboard.press("w");
  await sees(page, "This is the past");
  await page.keyboard.press("End");
  await sees(page, "The session ends");
  await button(page, "Previous mark").click();
  await button(page, "Previous mark").click();
  await sees(page, /(Mill Turn|Milk Run) is done/);

  await page.keyboard.press("Home");
  await choose(page, "Dispatcher’s desk");
  await expect.poll(() => onSchematic(page)).toEqual({ x: expect.any(Number), hasLater: false });
  const { x: start = 0 } = await onSchematic(page);
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press(" ");
  await expect.poll(async () => Math.abs(((await onSchematic(page)).x ?? start) - start)).toBeGreaterThan(0.5);
  await button(page, "Pause").click();
  expect(await page.evaluate(faultsOfScreen)).toEqual([]);
  expect(await server.state()).toEqual(present);

  await button(page, "Back to now").click();
  await expect.poll(async () => (await onSchematic(page)).hasLater).toBe(true);
  await button(page, "Resume").click();
  await expect.poll(async () => (await server.state()).paused).toBe(false);
});
