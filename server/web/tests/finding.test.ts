// Finding one's way: the search, marks on the map, the first steps, and one's own language and units.

import type { Page } from "playwright-core";
import { expect } from "vitest";
import { button, choose, pointAt, press, sees, test } from "./support/club";
import { MILL } from "./support/plans";

const middleOfMap = (page: Page) => page.evaluate(() => window.highball?.map.sight().middle[0]);

test("a search finds a spot, a wagon and a turnout, and shows each", async ({ server, visit }) => {
  await server.call("PUT", "/layouts/yard?replace=true", MILL);
  const page = await visit(await server.memberLink("First"));
  await sees(page, "Slide to drive");
  await page.keyboard.press("/");
  for (const [text, x] of [
    ["INDUSTRY mill", 115],
    ["van 12", 44],
    ["mill points", 85],
  ] as const) {
    await page.getByRole("searchbox").fill(text);
    await expect.poll(() => page.getByRole("list", { name: "Found" }).getByRole("button").count()).toBe(1);
    await page.keyboard.press("Enter");
    await expect.poll(async () => Math.abs(((await middleOfMap(page)) ?? 0) - x)).toBeLessThan(3);
  }
  await page.getByRole("searchbox").fill("zeppelin");
  await sees(page, "Nothing has that name");
});

test("a map that is zoomed in follows the member's train", async ({ server, visit }) => {
  await server.call("PUT", "/layouts/yard?replace=true", MILL);
  const page = await visit(await server.memberLink("First"));
  await sees(page, "Slide to drive");
  for (let times = 0; times < 6; times++) await button(page, "Zoom in").click();
  const before = (await middleOfMap(page)) ?? 0;
  await page.getByLabel("Throttle").fill("5");
  await expect.poll(async () => before - ((await middleOfMap(page)) ?? 0)).toBeGreaterThan(20);
  await expect.poll(() => middleOfMap(page)).toBeLessThan(44);
});

test("a refusal names the place by what is near, and marks it", async ({ server, visit }) => {
  await server.call("PUT", "/layouts/yard?replace=true", MILL);
  const page = await visit(await server.memberLink("First", "builder"));
  for (const name of ["Build", "Remove"]) await button(page, name).click();
  await pointAt(page, ["main", 60], "map");
  await expect
    .poll(() => page.getByRole("alert").innerText())
    .toBe("A train stands on the track near Mill points. Move it first.");
  expect(await page.evaluate(() => window.highball?.map.overlay.markedAt())).toEqual(
    await page.evaluate(() => window.highball?.map.overlay.trackAt("main", 35)),
  );
});

test("the first steps follow what a new driver does, and stay away once they are done", async ({ server, visit }) => {
  const page = await visit(await server.memberLink("First"), { lesson: true });
  await sees(page, "Slide the throttle to the right");
  await page.getByLabel("Throttle").fill("50");
  await sees(page, "Stop halts you at once");
  await button(page, "Stop").click();
  await sees(page, "The turnout button");
  for (const name of ["Next", "Done"]) await button(page, name).click();
  await page.reload();
  await sees(page, "Straight · throw");
  expect(await page.getByLabel("First drive").count()).toBe(0);
});

test("words and units follow the browser, and then the member's choice", async ({ server, visit }) => {
  const page = await visit(await server.memberLink("First"), { locale: "en-US" });
  await sees(page, /0 mph.*\d+ ft to Turnout 1.*Boxcar.*Switch/s);
  await choose(page, "Settings");
  await page.getByLabel("Speeds").selectOption({ index: 1 });
  await page.getByLabel("Language").selectOption("Deutsch");
  await sees(page, "maschinell geschrieben");
  await press(page, "Schließen");
  await page.reload();
  await sees(page, /0 km\/h.*\d+ ft bis Weiche 1.*Güterwagen.*Rangieren/s);
  expect(await page.locator("html").getAttribute("lang")).toBe("de");
});
