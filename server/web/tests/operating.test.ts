// Operating sessions: working a job beside a robot, setting a railway up, and its paperwork.

import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import type { Session, VehicleRecord } from "../src/protocol";
import { button, choose, dispatch, drop, dropFiles, panel, picker, pointAt, press, sees, test } from "./support/club";
import { faultsOfScreen } from "./support/measure";
import { MILL, TWO_BRANCHES } from "./support/plans";
import type { Server } from "./support/server";

const PHONE = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };

const command = (server: Server, body: object) => server.call("POST", "/layouts/yard/commands", body);
const sessionOf = (server: Server) => server.call<Session>("GET", "/layouts/yard/session");
const field = (page: Page, label: string) => panel(page).getByLabel(label, { exact: true });

test("a member on a phone takes a job and works it beside a robot", async ({ server, visit }) => {
  await server.call("PUT", "/layouts/yard?replace=true", TWO_BRANCHES);
  // The robots wait until the member has chosen.
  await command(server, { type: "pause" });
  await command(server, { type: "startSession", seed: 1, robots: true });
  const page = await visit(await server.memberLink("First"), PHONE);
  await button(page, /Take one of 2 jobs/).tap();
  await press(page, "Take job Milk Run");
  await sees(page, /Your job.*Brill.*Pick up HB 34 at Yard.*Set out HB 34 at Dairy/is);
  expect(await picker(page).inputValue()).toBe("south");
  await command(server, { type: "resume" });
  await press(page, "Job board");
  await sees(page, /Mill Turn\s+Take\s+Robot: /);
  await press(page, "Close");

  await sees(page, "Brill: Pick up HB 34 at Yard");
  await page.getByLabel("Throttle").fill("30");
  await button(page, "Couple to HB 34").tap();
  await button(page, /Brill: Set out HB 34 at Dairy/).tap();
  await expect.poll(() => panel(page).getByLabel("Done").count()).toBe(1);
  await press(page, "Hint");
  await sees(page, /Leave HB 34 · Dairy.*Turnout \d: Straight/s);
  await press(page, "Throw them", "Close");
  await page.getByLabel("Throttle").fill("100");
  await sees(page, "End of the track");
  for (const name of ["Stop", "More", "Shunt", "Uncouple HB 34"]) await button(page, name).tap();
  await sees(page, "Milk Run is finished");

  await button(page, /^Session 1/).tap();
  await sees(page, /2 of 2 moved.*Mill Turn\s+Done/s);
  expect(await page.evaluate(faultsOfScreen)).toEqual([]);
  const { jobs } = await sessionOf(server);
  expect(Object.fromEntries(jobs.map(({ id, memberName }) => [id, memberName]))).toEqual({
    north: null,
    south: "First",
  });
});

test("a job that is given up goes to a robot, and its train is shown as the robot's", async ({ server, visit }) => {
  const trains = TWO_BRANCHES.trains.map((train) => ({ ...train, maxSpeed: 0.2 }));
  await server.call("PUT", "/layouts/yard?replace=true", { ...TWO_BRANCHES, trains });
  await command(server, { type: "startSession", seed: 1, robots: true });
  const page = await visit(await server.memberLink("First"));
  await button(page, "Session").click();
  await press(page, "Take job Milk Run");
  await sees(page, "Your job");
  await page.getByLabel("Throttle").fill("10");
  await sees(page, "You are driving");
  await press(page, "Give up Milk Run", "Close");
  await sees(page, /A robot is driving\s+Fetching HB 34/);
  expect(await page.locator("body").innerText()).not.toMatch(/schedule|Resume|released|\(robot/i);
  await button(page, "Take job Milk Run").click();
  await sees(page, "Brill: Pick up HB 34 at Yard");
});

test("a dispatcher's switch list has a par and a hint, is safe from drivers, and can go to a robot", async ({
  server,
  visit,
}) => {
  await server.call("PUT", "/layouts/yard?replace=true", MILL);
  await command(server, { type: "dealJobs", seed: 7 });
  const driver = await visit(await server.memberLink("Second"));
  await sees(driver, /0 moves · 0:00 · par \d/);
  expect(await button(driver, /Deal jobs|Let a robot/).count()).toBe(0);
  await press(driver, "Hint");
  await sees(driver, /Couple to Van 12.*Leave Van 12 · Mill/s);
  const page = await visit(await server.memberLink("First", "dispatcher"));
  await press(page, "Let a robot work it");
  await sees(page, /Robot: (Fetching|Setting out) Van 12/);
});

test("a dispatcher sets up a bare plan, and starts and ends a session", async ({ server, visit }) => {
  const { version, pieces } = JSON.parse(
    readFileSync(new URL("../../layouts/inglenook.json", import.meta.url), "utf8"),
  );
  await server.call("PUT", "/layouts/yard?replace=true", { version, pieces });
  const page = await visit(await server.memberLink("First", "dispatcher"));
  await dispatch(page, "Session", "Set up operations");
  await panel(page)
    .locator(".spots")
    .getByRole("button", { name: /^Change/ })
    .first()
    .click();
  await field(page, "Name").fill("Brewery");
  await press(page, "Save");
  await panel(page).getByLabel("Keep Brewery").uncheck();
  await panel(page).getByLabel("Keep Brewery").check();
  expect((await server.state()).spots).toEqual([]);

  await press(page, "Accept and start");
  await sees(page, /Session 1.*Robot: /s);
  expect((await server.state()).spots?.map(({ name }) => name)).toContain("Brewery");
  await panel(page).getByLabel("Robots work the free jobs").click();
  await expect.poll(() => sessionOf(server)).toMatchObject({ robots: false });
  await press(page, "End the session", "End the session");
  await sees(page, /Report of session 1\s+\d+ of \d+ moved/i);
});

test("a dispatcher makes a location and a service by hand, and bills a van", async ({ server, visit }) => {
  await server.call("PUT", "/layouts/yard?replace=true", MILL);
  const page = await visit(await server.memberLink("First", "dispatcher"));
  await choose(page, "Session", "Locations");
  await field(page, "Name").fill("Ashby");
  await press(page, "Add", "Go back", "Spots", "Change Mill");
  await field(page, "Location").selectOption("Ashby");
  await panel(page).getByText("Wagon types: Any").click();
  await press(page, "Van");
  await panel(page).getByText("Unloads: Any").click();
  await field(page, "Unloads: Add another").fill("Grain");
  await page.keyboard.press("Enter");
  await field(page, "Wagons ordered in a session").fill("0.5");
  await press(page, "Save", "Go back", "Services", "Add a service", "Add a stop");
  await field(page, "Name").fill("Mill Turn");
  await field(page, "Engine").selectOption("Shunter");
  await field(page, "Departure").fill("08:30");
  await press(page, "Save", "Go back", "All wagons", "Change Van 12");
  await field(page, "Reporting mark").fill("HB");
  await field(page, "Going to").selectOption("Ashby, Mill");
  await press(page, "Save");
  await field(page, "Search").fill("ashby");
  await sees(page, /1 vehicle\b.*HB 12.*Ashby, Mill/s);
  expect(await server.state()).toMatchObject({
    spots: [{ location: "ashby", accepts: ["boxcar"], receives: ["Grain"], rate: 0.5 }],
    services: [{ name: "Mill Turn", engine: "pilot-0", stops: ["ashby"], times: ["08:30"] }],
  });
  await press(page, "Go back", "Locations", "Remove Ashby");
  await sees(page, "A spot is in that location");
});

test("manifests and switch lists are printed without the screen", async ({ server, visit }) => {
  await server.call("PUT", "/layouts/yard?replace=true", TWO_BRANCHES);
  await command(server, { type: "startSession", seed: 1 });
  const page = await visit(await server.memberLink("First"));
  const printed = async (name: string) => {
    await press(page, name);
    await page.emulateMedia({ media: "print" });
    const text = await page.locator("body").innerText();
    await page.emulateMedia({ media: "screen" });
    return text;
  };
  await choose(page, "Session");
  const manifests = await printed("All manifests");
  expect(manifests).toMatch(/Manifest of Mill Turn\s.*Ashby.*Pick up\s+HB 12\s+Van · Grain\s+Yard\s+Ashby, Mill/s);
  expect(manifests).toContain("Manifest of Milk Run");
  expect(manifests).not.toContain("Forward");
  expect(await printed("Switch lists")).toMatch(/^Switch list for .*Set out\s+HB 34/s);
});

test("the table of vehicles goes out as CSV, and comes back changed", async ({ server, visit }) => {
  await server.call("PUT", "/layouts/yard?replace=true", TWO_BRANCHES);
  const page = await visit(await server.memberLink("First", "dispatcher"));
  await choose(page, "Session", "All wagons");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save as CSV")]);
  await drop(page, "cars.csv", readFileSync(await download.path(), "utf8").replace("Grain", "Flour"));
  await press(page, "Accept");
  const loads = async () =>
    (await server.call<VehicleRecord[]>("GET", "/layouts/yard/vehicles")).map(({ load }) => load);
  await expect.poll(loads).toContain("Flour");
});

const xml = (body: string) => Buffer.from(`<?xml version="1.0"?><operations-config>${body}</operations-config>`);
const JMRI = {
  "OperationsLocationRoster.xml": xml(`<locations><location id="1" name="Ashby">
    <track id="1s1" name="Mill" trackType="Spur" length="90"/><track id="1s2" name="Sidings" trackType="Yard" length="200"/>
  </location></locations>`),
  "OperationsCarRoster.xml": xml(`<cars><car id="HB7" roadName="HB" roadNumber="7" type="Boxcar" length="40"
    locationId="1" location="Ashby" secLocationId="1s2" secLocation="Sidings"/></cars>`),
};

test("JMRI's tracks are matched to spots by name, and by pointing", async ({ server, visit }) => {
  await server.call("PUT", "/layouts/yard?replace=true", { ...MILL, trains: [] });
  const page = await visit(await server.memberLink("First", "dispatcher"));
  await sees(page, "There are no trains here yet");
  await expect.poll(() => page.evaluate(() => window.highball?.map.overlay.trackAt("main", 30))).toBeTruthy();
  await dropFiles(page, JMRI);
  await sees(page, /Tracks with no spot \(1\)/i);
  await press(page, /^Point at .*Sidings/);
  await pointAt(page, ["main", 30], "map");
  await sees(page, "1 new vehicle");
  await press(page, "Accept");
  await expect.poll(() => server.call("GET", "/layouts/yard/vehicles")).toMatchObject([{ mark: "HB", number: "7" }]);

  await dropFiles(page, { ...JMRI, "OperationsCarRoster.xml": Buffer.from("<operations-config>\n<cars></car>") });
  await sees(page, /This cannot be set up.*OperationsCarRoster\.xml/s);
});

test("a layout is drawn for JMRI's files", async ({ server, visit }) => {
  const page = await visit(server.adminLink());
  await sees(page, "Straight · throw");
  await dropFiles(page, JMRI);
  await press(page, "Draw a layout for these files instead", "Create layout");
  await sees(page, "The layout is ready");
  expect(await server.call("GET", "/layouts/operations/locations")).toMatchObject([{ name: "Ashby" }]);
});
