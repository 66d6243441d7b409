// Shunting: couplings, jobs, stock, spots, and what a dispatcher does to turnouts and trains.

import { expect } from "vitest";
import { button, choose, dispatch, panel, picker, pointAt, press, sees, test } from "./support/club";
import { MILL, YARD } from "./support/plans";

test("a driver plays a job through: deals, couples, moves, uncouples and finishes", async ({ server, visit }) => {
  await server.call("PUT", "/layouts/yard?replace=true", MILL);
  const page = await visit(await server.memberLink("First"));
  for (const name of ["Jobs", "Deal jobs"]) await button(page, name).click();
  await page.getByLabel("Seed").fill("7");
  await press(page, "Deal");
  await sees(page, /0 moves · 0:00.*12 to Mill/s);
  expect(await page.getByLabel("To do").count()).toBe(1);

  await page.getByLabel("Throttle").fill("30");
  await sees(page, "Buffered up to Van 12");
  // The cab grows a strip for the coupling, and the map then moves.
  await button(page, "Couple to Van 12").waitFor();
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  await pointAt(page, "Couple to Van 12", "map");
  await button(page, "Shunt").click();
  await button(page, "Uncouple Van 12").waitFor();
  expect(await page.getByLabel("Throttle").inputValue()).toBe("0");

  await button(page, /\d+ m to Mill points/).click();
  await sees(page, "Straight · throw");
  await button(page, "Shunt").click();
  await page.getByLabel("Throttle").fill("100");
  await sees(page, "End of the track");
  await button(page, "Shunt").click();
  await button(page, "Stop").click();
  expect(await page.getByLabel("Done").count()).toBe(0);
  await button(page, "Uncouple Van 12").click();

  await sees(page, /2 moves · 0:\d\d.*All done/s);
  expect(await page.getByLabel("Done").count()).toBe(1);
  expect(await server.call("GET", "/layouts/yard/jobs")).toMatchObject({ seed: 7, finished: true });
  expect(await server.train("pilot")).toMatchObject({ driverName: "First", vehicles: [{ stock: "shunter" }] });
});

test("on a phone, a long train's strip starts at its front and scrolls to its rear", async ({ server, visit }) => {
  const vehicles = ["steam", ...Array(7).fill("boxcar"), "caboose"].map((stock, index) => ({ id: `v${index}`, stock }));
  const trains = [{ id: "long", edge: "main", ess: 140, vehicles }];
  await server.call("PUT", "/layouts/yard?replace=true", { ...YARD, trains });
  const viewport = { width: 375, height: 667 };
  const page = await visit(await server.memberLink("First"), { viewport, isMobile: true, hasTouch: true });
  await button(page, "Shunt").tap();
  const strip = page.getByRole("group", { name: "Vehicles and couplings" });
  const isOnScreen = async (name: string) => {
    const box = await strip.getByText(name).boundingBox();
    return box !== null && box.x >= 0 && box.x + box.width <= viewport.width;
  };

  expect([await isOnScreen("Steam engine"), await isOnScreen("Brake van")]).toEqual([true, false]);
  await strip.getByText("Brake van").scrollIntoViewIfNeeded();
  expect(await isOnScreen("Brake van")).toBe(true);
});

test("a driver is told which wagon fouls the turnout", async ({ server, visit }) => {
  const [main, turnout, siding] = MILL.pieces;
  const [pilot, cut] = MILL.trains;
  // So wide a curve is still close to the straight at the turnout's end.
  const pieces = [main, { ...turnout, R: 200 }, siding];
  const trains = [pilot, { ...cut, edge: "siding", ess: 12.5 }];
  await server.call("PUT", "/layouts/yard?replace=true", { ...MILL, pieces, trains });
  const page = await visit(await server.memberLink("First"));
  await page.getByLabel("Throttle").fill("100");
  await sees(page, "Van 12 is fouling the turnout");
  expect(await button(page, /^Couple/).count()).toBe(0);
});

test("a dispatcher changes and removes the club's own stock", async ({ server, visit }) => {
  const stock = { id: "milk", name: "Milk", look: "tanker" };
  await server.call("POST", "/layouts/yard/commands", { type: "setStock", stock });
  const page = await visit(await server.memberLink("First", "dispatcher"));
  await sees(page, "Slide to drive");
  await dispatch(page, "Roster");
  await press(page, "Change Milk");
  await page.getByLabel("Axles").fill("1+2.5, 6.5+eight");
  await press(page, "Save");
  await sees(page, "is not a distance");
  await page.getByLabel("Axles").fill("1+2.5, 6.5+8");
  await press(page, "Save");
  await sees(page, /Milk\s+9 m · 4 axles/);
  await press(page, "Remove Milk", "Remove");
  await sees(page, /built-in types\.\s+None yet/);
});

test("couplings answer a tap in the scene, and keys", async ({ server, visit }) => {
  const page = await visit(await server.memberLink("First"), { webgl: true, reducedMotion: "reduce" });
  const vehicles = async () => (await server.train()).vehicles.length;
  await button(page, "Follow").click();
  await pointAt(page, "Uncouple Van", "scene");
  await expect.poll(vehicles).toBe(1);
  // What follows sooner than a double tap is taken for one.
  const leaves = (count: number, act: () => Promise<void>) =>
    expect
      .poll(async () => ((await vehicles()) === count ? count : act().then(vehicles)), { interval: 1000 })
      .toBe(count);
  await leaves(2, () => pointAt(page, "Couple to Van", "scene"));
  for (const [key, count] of [
    ["u", 1],
    ["k", 2],
    ["1", 1],
  ] as const)
    await leaves(count, () => page.keyboard.press(key));
  expect(await picker(page).inputValue()).toBe("goods");
});

test("a dispatcher adds stock, and points out where a train and a spot go", async ({ server, visit }) => {
  const page = await visit(await server.memberLink("First", "dispatcher"), { webgl: true, reducedMotion: "reduce" });
  await dispatch(page, "Roster");
  await press(page, "Add a vehicle");
  await page.getByLabel("Look").selectOption("Tanker");
  const entries = { Name: "Milk", Number: "44", Colour: "#ffffff", "Length, m": "18" };
  for (const [label, value] of Object.entries(entries)) await page.getByLabel(label, { exact: true }).fill(value);
  await press(page, "Save");
  await sees(page, /Milk 44\s+18 m · 2 axles/);
  await press(page, "Close");

  await dispatch(page, "Trains");
  await page.getByText("Make up your own").click();
  for (const name of ["Milk 44", "Put it on the track"]) await press(page, name);
  await pointAt(page, ["main", 100], "scene");
  const milk = async () => (await server.state()).trains.flatMap((it) => it.vehicles).find((it) => it.name === "Milk");
  await expect.poll(milk).toMatchObject({ look: "tanker", colour: "#ffffff", number: "44", length: 18 });
  expect((await milk())?.transformation[0][0]).toBeCloseTo(100, -0.5);

  await button(page, "Map").click();
  await dispatch(page, "Spots");
  await page.getByLabel("Name", { exact: true }).fill("Dairy");
  await press(page, "Point at its track");
  await pointAt(page, ["main", 120], "map");
  await expect
    .poll(() => server.call("GET", "/layouts/yard/spots"))
    .toMatchObject([{ name: "Dairy", edges: ["main"] }]);
  await press(page, "Change Dairy");
  await panel(page).getByLabel("Name", { exact: true }).fill("Creamery");
  await press(page, "Save");
  await expect.poll(() => server.call("GET", "/layouts/yard/spots")).toMatchObject([{ id: "dairy", name: "Creamery" }]);
});

test("a dispatcher names and locks a turnout, takes a train, gives it back and stops all", async ({
  server,
  visit,
}) => {
  const driver = await visit(await server.memberLink("Second"));
  const page = await visit(await server.memberLink("First", "dispatcher"));
  await sees(page, "Straight · throw");
  await choose(page, "Turnouts");
  await press(page, "Rename Turnout 1");
  await page.getByLabel("Name", { exact: true }).fill("East end");
  await press(page, "Save");
  await button(page, "Lock East end").click();
  await press(page, "Close");
  await sees(driver, /\d+ m to East end\s+Straight · locked/);

  await driver.getByLabel("Throttle").fill("100");
  await sees(page, "Second is driving");
  for (const name of ["Take the train", "Take it"]) await button(page, name).click();
  await sees(driver, "First now drives Goods 1");
  for (const name of ["Give the train", "Give"]) await button(page, name).click();
  await sees(driver, "Goods 1 has been handed to you, and is moving");

  expect(await button(driver, "Stop all").count()).toBe(0);
  expect((await server.train()).throttle).toBeGreaterThan(0);
  await button(page, "Stop all").click();
  await sees(driver, "First stopped every train");
  expect(await server.train()).toMatchObject({ throttle: 0, speed: 0 });
});

test("a double tap on a coupling parts the train once", async ({ server, visit }) => {
  const vehicles = ["steam", "boxcar", "boxcar", "boxcar"].map((stock, index) => ({
    id: `v${index}`,
    stock,
    number: `${index}`,
  }));
  await server.call("PUT", "/layouts/yard?replace=true", {
    ...YARD,
    trains: [{ id: "goods", edge: "main", ess: 80, vehicles }],
  });
  const page = await visit(await server.memberLink("First"));
  await button(page, "Uncouple Van 3").waitFor();
  // The second tap finds whichever coupling has moved under the finger.
  await page.evaluate(async () => {
    const last = () => [...document.querySelectorAll<HTMLElement>("[aria-label^=Uncouple]")].at(-1);
    last()?.click();
    await new Promise((waited) => setTimeout(waited, 250));
    last()?.click();
  });
  await button(page, "Horn").click();
  await button(page, "Couple to Van 3").waitFor();
  expect((await server.train()).vehicles).toHaveLength(3);
});

test("a driver is told when their train is stopped, released, given a schedule or removed", async ({
  server,
  visit,
}) => {
  const page = await visit(await server.memberLink("First"));
  const notices = [
    [{ type: "stop" }, "Goods 1 was stopped for you"],
    [{ type: "release" }, "Goods 1 was released"],
    [{ type: "autopilot", stops: [{ edge: "main", ess: 140 }] }, "Goods 1 was given a schedule"],
    [{ type: "removeTrain" }, "Goods 1 was taken off the track"],
  ] as const;
  await page.getByLabel("Throttle").fill("10");
  await sees(page, "You are driving");
  await button(page, "Stop").click();
  await expect.poll(() => server.train()).toMatchObject({ throttle: 0 });
  for (const [index, [command, notice]] of notices.entries()) {
    await page.getByLabel("Throttle").fill(`${20 + index}`);
    await expect
      .poll(() => server.train())
      .toMatchObject({ driverName: "First", throttle: expect.closeTo((20 + index) / 200, 3) });
    // Stored commands are answered in order, so the page has its own answer by the time that this one comes.
    await server.call("POST", "/layouts/yard/commands", { type: "setLights", train: "shunter", on: true });
    if (index === 0) expect(await page.getByRole("alert").innerText()).toBe("");
    await server.call("POST", "/layouts/yard/commands", { ...command, train: "goods" });
    await sees(page, notice);
  }
});
