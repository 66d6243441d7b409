// Joining and driving in a stock Firefox, which Playwright cannot work.

import { launch } from "puppeteer-core";
import { expect } from "vitest";
import type { InvitationLink } from "../src/protocol";
import { findBrowser, test } from "./support/club";

test("a guest joins, drives, stops and comes back as the same member", async ({ server, onTestFinished }) => {
  const browser = await launch({
    browser: "firefox",
    executablePath: findBrowser("FIREFOX", "firefox-esr", "firefox"),
  });
  onTestFinished(() => browser.close());
  const [page, errors] = [await browser.newPage(), [] as unknown[]];
  page.on("pageerror", (error) => errors.push(error));
  page.setDefaultTimeout(60_000);
  const { link } = await server.call<InvitationLink>("POST", "/layouts/yard/invitations", { role: "driver" });
  await page.goto(link);
  await page.locator("input[autocomplete=name]").fill("Guest");
  await page.keyboard.press("Enter");

  await page.locator(".throttle input").click();
  await expect.poll(async () => (await server.train()).speed).toBeGreaterThan(0);
  await expect.poll(() => page.$eval(".speed b", ({ textContent }) => Number(textContent))).toBeGreaterThan(0);
  await page.locator(".stop").click();
  await expect.poll(() => server.train()).toMatchObject({ speed: 0, driverName: "Guest" });

  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await page.locator(".throttle input").click();
  await expect.poll(async () => (await server.train()).speed).toBeGreaterThan(0);
  expect(await server.call("GET", "/layouts/yard/members")).toMatchObject([{ name: "Guest" }]);
  expect(errors).toEqual([]);
});
