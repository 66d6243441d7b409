// What dispatchers, builders and owners do to a layout.

import { readFile } from "node:fs/promises";
import { expect } from "vitest";
import type { LayoutSummary } from "../src/protocol";
import { button, choose, dispatch, drop, panel, pointAt, press, sees, test } from "./support/club";
import { YARD } from "./support/plans";
import { ADMIN_TOKEN } from "./support/server";

test("a dropped plan becomes a layout, and one tap puts a train on it", async ({ server, visit }) => {
  const page = await visit(`${server.origin}/#token=${ADMIN_TOKEN}`);
  await sees(page, "Test Yard");
  await drop(page, "Branch Line.json", { ...YARD, name: "The Branch", trains: [] });
  await button(page, "Create layout").click();
  await button(page, "Add a train").click();
  await sees(page, "Slide to drive");
  expect((await server.state("branch-line")).trains).toHaveLength(1);

  await button(page, "The Branch").click();
  await button(page, /Test Yard/).click();
  await sees(page, "Goods 1");
  await page.goBack();
  await sees(page, "The Branch");
});

test("an owner is told a plan's faults, and replaces the layout with a sound one", async ({ server, visit }) => {
  const page = await visit(await server.memberLink("Owner", "owner"));
  await sees(page, "Goods 1");
  await drop(page, "torn.json", { version: 1, pieces: YARD.pieces.slice(0, 1) });
  await button(page, "Replace layout").click();
  await sees(page, /This plan cannot be loaded.*far\.A/s);

  await drop(page, "mended.json", { ...YARD, name: "Mended Yard" });
  await page.getByLabel("Keep the layout's name").uncheck();
  await button(page, "Replace layout").click();
  await expect.poll(() => page.title()).toBe("Mended Yard · Highball");

  await choose(page, "This layout");
  await panel(page).getByLabel("Name", { exact: true }).fill("Our Yard");
  await press(page, "Rename");
  await expect.poll(() => page.title()).toBe("Our Yard · Highball");
  expect(await page.locator("input[type=file]").count()).toBe(1);
});

test("an owner pauses, sets turnouts and looks, removes trains, exports and deletes", async ({ server, visit }) => {
  const page = await visit(server.adminLink());
  await sees(page, "Straight · throw");
  await dispatch(page, "Pause");
  await sees(page, "Paused");
  await choose(page, "Turnouts");
  await page.getByLabel("Turnout 1", { exact: true }).selectOption("Left");
  const turnout = { type: "extend", shape: "turnoutRight", node: "far.B0", objId: "further" };
  await server.call("POST", "/layouts/yard/commands", turnout);
  await page.getByLabel("Turnout 3", { exact: true }).waitFor();
  await button(page, "Close").click();
  await dispatch(page, "Trains");
  await press(page, "Remove Pilot");
  await page.getByRole("dialog", { name: "Remove?" }).getByRole("button", { name: "Remove" }).click();
  await button(page, "Close").click();

  for (const name of ["Build", "Look"]) await button(page, name).click();
  await page.getByLabel("Whole layout").selectOption("Wooden toy");
  await page.getByLabel("Single pieces").selectOption("Concrete sleepers");
  await press(page, "Point at pieces");
  await pointAt(page, ["main", 100], "map");
  const changed = { paused: true, look: "toy", pieceLooks: { main: "concrete" }, switches: { "far.Switch": 1 } };
  await expect.poll(() => server.state()).toMatchObject({ ...changed, trains: [{ id: "goods" }] });

  await choose(page, "Export");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Save the Layout document").click(),
  ]);
  expect(JSON.parse(await readFile(await download.path(), "utf8"))).toMatchObject({ name: "Test Yard" });

  await button(page, "Close").click();
  await choose(page, "This layout", "Delete this layout");
  await button(page, "Delete").click();
  await sees(page, "Choose a layout");
  const left = await server.call<LayoutSummary[]>("GET", "/layouts");
  expect(left.map(({ id }) => id)).toEqual(["coaster", "demo", "inglenook", "pieces", "valley"]);
});
