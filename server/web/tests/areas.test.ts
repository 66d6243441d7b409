// A layout that is too large to watch whole: the page gets the trains and cars that it shows.

import type { Page } from "playwright-core";
import { expect } from "vitest";
import type { MemberToken, TrainState } from "../src/protocol";
import { button, dispatch, picker, sees, test } from "./support/club";
import { vastPlan } from "./support/plans";

const TOO_MANY = "There are too many trains to show them all";

/** The numbers of the yards whose trains the cab lists. */
async function listed(page: Page): Promise<number[]> {
  const names = await picker(page).locator("optgroup[label=Trains] option").allTextContents();
  return names.map((name) => Number(name.match(/\d+/))).sort((one, other) => one - other);
}

const hasNotice = (page: Page) => page.getByText(TOO_MANY).isVisible();

/** Shows about 700 m of the map, around a yard. */
async function lookAt(page: Page, yard: number): Promise<void> {
  await button(page, "Show everything").click();
  await expect.poll(() => hasNotice(page)).toBe(true);
  const { west = 0, east = 0 } = (await page.evaluate(() => window.highball?.map.sight().extent)) ?? {};
  const { x = 0, y = 0, width = 0, height = 0 } = (await page.getByLabel("Map of the layout").boundingBox()) ?? {};
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width - (width * (yard * 4000 + 400 - west)) / (east - west), y + height / 2, { steps: 4 });
  await page.mouse.up();
  for (let step = 0; step < 9; step++) await button(page, "Zoom in").click();
}

test("a visitor gets a notice when the view is too wide, and trains and cars come and go with it", async ({
  server,
  visit,
}) => {
  await server.call("PUT", "/layouts/vast", vastPlan());
  await server.call("PUT", "/layouts/vast/access", { open: true });
  await expect(server.state("vast")).rejects.toThrow("area_required");
  const page = await visit(`${server.origin}/#layout=vast`);
  await sees(page, TOO_MANY);
  await expect.poll(() => listed(page)).toContain(5);
  expect(await listed(page)).not.toContain(0);

  for (const yard of [1, 10]) {
    await lookAt(page, yard);
    await expect.poll(() => listed(page)).toEqual([yard]);
    await expect.poll(() => hasNotice(page)).toBe(false);
  }
  // Whatever happens to those out of view, they stay out of the lists.
  const command = (body: object) => server.call("POST", "/layouts/vast/commands", body);
  await command({ type: "steer", car: "c3", theta: 0, speed: 0 });
  await command({ type: "uncouple", train: "t3", after: "t3-0" });
  await command({ type: "pause" });
  await sees(page, "Paused");
  await button(page, "Cars").click();
  const cars = () => page.getByRole("list", { name: "Cars" }).innerText();
  await expect.poll(async () => (await cars()).match(/Van \d+/g)).toEqual(["Van 10"]);
  expect(await listed(page)).toEqual([10]);
});

test("a driver keeps their train wherever they look, across a restart, and finds one that they are given", async ({
  server,
  visit,
}) => {
  await server.call("PUT", "/layouts/vast", vastPlan());
  const ann = await server.call<MemberToken>("POST", "/layouts/vast/members", { name: "Ann", role: "driver" });
  const train = (id: string) => server.call<TrainState>("GET", `/layouts/vast/trains/${id}`);
  const picked = () => picker(page).locator(":checked").innerText();
  const page = await visit(`${server.origin}/#layout=vast&token=${ann.token}`);
  await lookAt(page, 2);
  await expect.poll(() => listed(page)).toEqual([2]);
  await page.getByLabel("Throttle").fill("100");
  await expect.poll(() => train("t2")).toMatchObject({ driverName: "Ann", speed: expect.closeTo(0.5) });

  await lookAt(page, 4);
  // An area may stay up to twice as wide as it need be, so the next yards may be in it too.
  const watched = async () => (await listed(page)).filter((yard) => [2, 4, 8].includes(yard));
  await expect.poll(() => hasNotice(page)).toBe(false);
  await expect.poll(watched).toEqual([2, 4]);
  await server.kill();
  await sees(page, "Connection lost");
  await server.start();
  await expect.poll(() => page.getByText("Connection lost").count()).toBe(0);
  expect(await watched()).toEqual([2, 4]);
  expect(await picked()).toMatch("Yard 2");

  await button(page, "Release").click();
  await expect.poll(() => listed(page)).toEqual([4]);
  await server.call("POST", "/layouts/vast/commands", { type: "handOver", train: "t7", to: ann.id });
  await expect.poll(picked).toMatch("Yard 7 · you");
});

test("the scene's camera brings the trains that it sees", async ({ server, visit }) => {
  await server.call("PUT", "/layouts/vast", vastPlan());
  const page = await visit(server.adminLink("vast"), { webgl: true, viewport: { width: 640, height: 480 } });
  await expect.poll(() => listed(page)).toEqual([0]);
  await button(page, "Map").dispatchEvent("click");
  await lookAt(page, 8);
  await expect.poll(() => listed(page)).toEqual([8]);
  await button(page, "Follow").dispatchEvent("click");
  const middle = () => page.evaluate(() => window.highball?.scene?.sight()?.middle[0] ?? 0);
  await expect.poll(async () => Math.round((await middle()) / 4000)).toBe(8);
  await button(page, "Orbit").dispatchEvent("click");
  await expect.poll(() => listed(page)).toEqual([0]);
});

test("a page stays when its layout is replaced by one too large, and shows a small one whole again", async ({
  server,
  visit,
}) => {
  const page = await visit(server.adminLink());
  await sees(page, "Goods 1");
  const plan = vastPlan();
  await server.call("PUT", "/layouts/yard?replace=true", plan);
  await sees(page, TOO_MANY);
  await server.call("PUT", "/layouts/yard?replace=true", { ...plan, trains: [plan.trains[0], plan.trains[11]] });
  await expect.poll(() => listed(page)).toEqual([0, 11]);
  for (let step = 0; step < 6; step++) await button(page, "Zoom in").click();
  await dispatch(page, "Trains");
  await sees(page, /On the track/i);
  expect([await listed(page), await hasNotice(page)]).toEqual([[0, 11], false]);
});
