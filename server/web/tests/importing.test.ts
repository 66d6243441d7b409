// From a dropped plan to a running train, and back to a file.

import { readFile } from "node:fs/promises";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import type { Document, Problem, TrainState } from "../src/protocol";
import { button, choose, drop, placeOf, press, sees, test } from "./support/club";
import { BASEMENT } from "./support/plans";
import { ADMIN_TOKEN, type Server } from "./support/server";

const LIFT = "Lift the crossings into bridges";
/** An inch of HO. */
const METRES = 0.0254 * 87.1;

async function hasOverlap(server: Server): Promise<boolean> {
  const warnings = await server.call<Problem[]>("GET", "/layouts/basement/warnings");
  return warnings.some(({ code }) => code === "track_overlap");
}

/** The importer hides no layer that has track, but a document may. */
async function withDepotHidden(server: Server): Promise<void> {
  await server.call("PUT", "/layouts/basement", BASEMENT);
  const document = await server.call<Document>("GET", "/layouts/basement/document");
  for (const layer of document.backdrop?.layers ?? []) layer.hidden = layer.name === "Depot";
  await server.call("PUT", "/layouts/basement?replace=true", document);
}

/** The share of a level line of the plan, given in inches, along which the map has painted anything. */
function inked(page: Page, [from, to]: [number, number], north: number): Promise<number> {
  const ends = [from, to].map((east) => [east * METRES, 0, -north * METRES]);
  return page.evaluate((ends) => {
    const [start, end] = ends.map((place) => window.highball?.map.overlay.pixelOf(place));
    const brush = document.querySelector<HTMLCanvasElement>(".map canvas")?.getContext("2d");
    if (!start || !end || !brush) return Number.NaN;
    const width = Math.ceil(end.x - start.x);
    const { data } = brush.getImageData(start.x, start.y - 1, width, 3);
    const isInked = (x: number) => [0, 1, 2].some((row) => (data[4 * (row * width + x) + 3] ?? 0) > 40);
    return Array.from({ length: width }, (_, x) => x).filter(isInked).length / width;
  }, ends);
}

test("a plan of any name is reported on, bridged, given a train and driven", async ({ server, visit }) => {
  const page = await visit(`${server.origin}/#token=${ADMIN_TOKEN}`);
  await sees(page, "Test Yard");
  await drop(page, "Basement.bak", BASEMENT);
  await button(page, "Create layout").click();
  await sees(page, /Imported\s+Pieces of track: 5/i);
  await page.getByText("Left out (1)").click();
  await sees(page, /notes are left out/);

  await sees(page, "The crossings are bridges now");
  expect(await hasOverlap(server)).toBe(false);
  expect(await page.getByText(/with no headroom/).count()).toBe(0);
  await press(page, "Undo");
  await expect.poll(() => hasOverlap(server)).toBe(true);

  await press(page, "Put a train on it");
  await sees(page, "Slide to drive");
  await page.getByLabel("Throttle").fill("20");
  await expect.poll(async () => (await server.state("basement")).trains[0]?.speed).toBeGreaterThan(0);
});

test("crossings stay level if the uploader says so, and in a layout document", async ({ server, visit }) => {
  const page = await visit(`${server.origin}/#token=${ADMIN_TOKEN}`);
  await sees(page, "Test Yard");
  await drop(page, "basement.xtc", BASEMENT);
  await page.getByLabel("Lift crossings into bridges").uncheck();
  await button(page, "Create layout").click();
  await sees(page, "where trains take turns");
  expect(await hasOverlap(server)).toBe(true);
  await press(page, "Carry on");

  await drop(page, "backup.txt", JSON.stringify(await server.call("GET", "/layouts/basement/document")));
  await press(page, "Replace layout");
  await button(page, LIFT).waitFor();
  expect(await hasOverlap(server)).toBe(true);
  await press(page, LIFT);
  await sees(page, "The crossings are bridges now");
  expect(await hasOverlap(server)).toBe(false);
});

test("the builder offers bridges for as long as there are overlaps", async ({ server, visit }) => {
  await server.call("PUT", "/layouts/basement", BASEMENT);
  const page = await visit(server.adminLink("basement"));
  for (const name of ["Build", LIFT]) await button(page, name).click();
  await button(page, LIFT).waitFor({ state: "hidden" });
  expect(await hasOverlap(server)).toBe(false);
  await button(page, "Undo").click();
  await button(page, LIFT).waitFor();
  expect(await hasOverlap(server)).toBe(true);
});

test("a revised plan keeps the train, unless it starts afresh; AnyRail and SCARM are named", async ({
  server,
  visit,
}) => {
  await server.call("PUT", "/layouts/basement", BASEMENT);
  await server.call("POST", "/layouts/basement/commands", { type: "placeSuitableTrain", train: "Veteran" });
  const page = await visit(server.adminLink("basement"));
  await sees(page, "Slide to drive");
  await drop(page, "attic.ANY", "?");
  await sees(page, "AnyRail files are not supported");
  await drop(page, "attic.scarm", "?");
  await sees(page, "SCARM files are not supported");

  await drop(page, "revised.xtc", BASEMENT.replace("The Basement", "The Cellar"));
  await sees(page, /keeps the roster, trains/);
  await press(page, "Replace layout");
  await sees(page, /The layout is ready.*kept/is);
  expect(await button(page, "Put a train on it").count()).toBe(0);
  expect((await server.state("basement")).trains).toMatchObject([{ id: "Veteran" }]);
  expect(await server.call("GET", "/layouts/basement")).toMatchObject({ name: "The Basement" });

  await drop(page, "revised.xtc", BASEMENT);
  await page.getByLabel("Start afresh").check();
  await press(page, "Replace layout");
  await button(page, "Put a train on it").waitFor();
  expect((await server.state("basement")).trains).toEqual([]);
});

test("the map dashes tunnels, and layers hide its track, outlines and labels", async ({ server, visit }) => {
  await withDepotHidden(server);
  const page = await visit(server.adminLink("basement"), { viewport: { width: 1000, height: 900 } });
  const shown = async () => ({
    main: (await inked(page, [10, 90], 100)) === 1,
    siding: (await inked(page, [155, 185], 40)) === 1,
    outline: (await inked(page, [15, 75], 150)) === 1,
    label: (await inked(page, [10, 40], 34)) > 0,
  });
  await expect.poll(shown).toEqual({ main: true, siding: false, outline: true, label: true });
  const tunnel = await inked(page, [205, 255], 100);
  expect(tunnel).toBeGreaterThan(0.4);
  expect(tunnel).toBeLessThan(0.9);

  await choose(page, "Layers");
  await page.getByLabel("<b>Benchwork</b>").uncheck();
  await page.getByLabel("Depot").check();
  await expect.poll(shown).toEqual({ main: true, siding: true, outline: false, label: false });
  await press(page, "Hide all");
  await expect.poll(shown).toEqual({ main: false, siding: false, outline: false, label: false });
});

test("in the scene a drawing takes two draws, and a hidden turntable appears and turns its engine", async ({
  server,
  visit,
}) => {
  await withDepotHidden(server);
  const page = await visit(server.adminLink("basement"), { webgl: true, reducedMotion: "reduce" });
  const calls = () => page.evaluate(() => window.highball?.scene?.drawCalls() ?? 0);
  await expect.poll(calls).toBeGreaterThan(10);
  expect(await page.evaluate(() => window.highball?.scene?.leverOnScreen("x5.Switch"))).toBeUndefined();
  await choose(page, "Layers");
  // A slow machine gives up its shadows, which changes the count too.
  const drawing = async () => {
    const after = async (shown: boolean) => {
      await page.getByLabel("<b>Benchwork</b>").setChecked(shown);
      await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
      return calls();
    };
    return (await after(true)) - (await after(false));
  };
  await expect.poll(drawing).toBe(2);
  await page.getByLabel("Depot").check();
  await press(page, "Close");

  const train = { id: "pilot", edge: "x5.0", around: 6 * METRES, vehicles: [{ id: "engine", stock: "shunter" }] };
  await server.call("POST", "/layouts/basement/commands", { type: "placeTrain", train });
  const facing = async () => {
    const { vehicles } = await server.call<TrainState>("GET", "/layouts/basement/trains/pilot");
    return Math.round(vehicles[0]?.transformation[1]?.[0] ?? 0);
  };
  const before = await facing();
  await sees(page, "Slide to drive");
  await page.mouse.click(...(await placeOf(page, "x5.Switch", "scene")));
  await expect.poll(facing).toBe(-before);
});

test("the menu exports in four formats", async ({ server, visit }) => {
  await server.call("PUT", "/layouts/basement", BASEMENT);
  const page = await visit(server.adminLink("basement"));
  await sees(page, "The Basement");
  await choose(page, "Export");
  await page.getByLabel("Model scale").fill("N");
  const files = [
    ["Layout document", "json", /"pieces"/],
    ["X3D scene", "x3d", /<X3D/],
    ["SVG plan", "svg", /<svg/],
    ["XTrackCAD plan", "xtc", /^SCALE N\r?$/m],
  ] as const;
  for (const [name, ending, content] of files) {
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, `Save the ${name}`)]);
    expect(download.suggestedFilename()).toBe(`basement.${ending}`);
    expect(await readFile(await download.path(), "utf8")).toMatch(content);
  }
});
