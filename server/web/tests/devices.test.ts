// A member is one person: on several devices, in several layouts, and after the browser has tidied up.

import type { Page } from "playwright-core";
import { expect } from "vitest";
import type { MemberToken } from "../src/protocol";
import { button, choose, panel, press, sees, signIn, test } from "./support/club";
import { YARD } from "./support/plans";
import { Server } from "./support/server";

async function isMember(page: Page, name: string): Promise<void> {
  await choose(page, "Your devices");
  await sees(page, `You are ${name} (`);
  await press(page, "Close");
}

async function linkForAnotherDevice(page: Page): Promise<string> {
  await choose(page, "Your devices", "Add a device");
  await page.getByLabel("QR code").waitFor();
  return page.getByLabel("Link", { exact: true }).inputValue();
}

test("a second device is the same member, by a link that works once, until the first revokes it", async ({
  server,
  visit,
}) => {
  const laptop = await visit(await server.memberLink("First"));
  const link = await linkForAnotherDevice(laptop);
  expect(link).toMatch(/#layout=yard&device=\w+$/);
  const phone = await visit(link);
  await button(phone, "Sign in").click();
  await isMember(phone, "First");
  expect(await server.call("GET", "/layouts/yard/members")).toHaveLength(1);
  await sees(await visit(link), "This link has been used");

  await press(laptop, "Close");
  await choose(laptop, "Your devices");
  await expect.poll(() => panel(laptop).getByRole("listitem").count()).toBe(2);
  await press(laptop, "Revoke", "Revoke");
  await sees(phone, "This layout is for its members");
  await press(laptop, "Sign out", "Sign out");
  await expect.poll(() => laptop.context().cookies()).toEqual([]);
});

test("a sign-in outlasts the clearing of what scripts store, and no script can read it from a cookie", async ({
  server,
  visit,
}) => {
  const page = await visit(await server.memberLink("First"));
  await sees(page, "Slide to drive");
  expect(await page.evaluate(() => document.cookie + JSON.stringify(localStorage))).not.toMatch(/hbd?_/);
  expect(await page.context().cookies()).toMatchObject([
    { httpOnly: true, sameSite: "Strict", path: "/api/v1/sign-ins" },
  ]);
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await isMember(page, "First");
});

test("the tokens that an earlier release stored are taken over", async ({ server, visit }) => {
  const { token } = await server.call<MemberToken>("POST", "/layouts/yard/members", { name: "First", role: "driver" });
  const page = await visit(server.origin);
  await sees(page, "Choose a layout");
  await page.evaluate((token) => localStorage.setItem("highball.tokens", `yard=${token}`), token);
  await page.goto(`${server.origin}/#layout=yard`);
  await isMember(page, "First");
  expect(await page.evaluate(() => localStorage.getItem("highball.tokens"))).toBeNull();
});

test("a server that was started in the wrong folder costs nobody their sign-in", async ({
  server,
  visit,
  onTestFinished,
}) => {
  const page = await visit(await server.memberLink("First"));
  await sees(page, "Slide to drive");
  await server.kill();
  const wrong = await Server.launch(server.port);
  onTestFinished(() => wrong.dispose());
  await page.reload();
  await sees(page, "This layout is for its members");
  await wrong.kill();
  await server.start();
  await page.reload();
  await isMember(page, "First");
});

test("a co-owner's link and two clubs' links replace nothing, and one list has every layout", async ({
  server,
  visit,
}) => {
  const page = await visit(await server.memberLink("First", "owner"));
  await isMember(page, "First");
  await page.goto(await server.memberLink("Second", "owner"));
  await isMember(page, "Second");
  await page.reload();
  await isMember(page, "First");

  for (const club of ["north", "south"]) {
    const { token } = await server.call<MemberToken>("PUT", `/clubs/${club}`, {});
    const headers = { authorization: `Bearer ${token}` };
    const body = JSON.stringify({ ...YARD, name: `The ${club} line` });
    await fetch(`${server.origin}/api/v1/layouts/${club}`, { method: "PUT", headers, body });
    await page.goto(`${server.origin}/#token=${token}`);
    await sees(page, `Your club, ${club}`);
  }
  const names = () => page.getByRole("navigation").locator("strong").allInnerTexts();
  await expect.poll(names).toEqual(["Test Yard", "Test Yard", "The north line", "The south line"]);
  await button(page, /as Second/).click();
  await sees(page, "Slide to drive");
  await page.reload();
  await isMember(page, "Second");
});

test("pressing again after a lost reply keeps the new token", async ({ server, visit }) => {
  const page = await visit(await server.memberLink("First"));
  await sees(page, "Slide to drive");
  // The socket would otherwise end the screen before the second press.
  await page.routeWebSocket(/ws$/, () => undefined);
  await page.reload();
  await page.route("**/me/token", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await choose(page, "Your devices", "Sign out everywhere else", "Sign out everywhere else");
  await page.locator(".toast.refusal").waitFor();
  await press(page, "Sign out everywhere else");
  await sees(page, "Only this device is signed in now");
  const next = await page.context().newPage();
  await next.goto(page.url());
  await isMember(next, "First");
});

test("a guest whose cookie cannot be set at first joins once, and stays signed in", async ({ server, visit }) => {
  const { link } = await server.call<{ link: string }>("POST", "/layouts/yard/invitations", { role: "driver" });
  const page = await visit(link);
  await page.getByLabel("Your name").fill("Guest");
  await page.route("**/sign-ins", (route) => route.abort(), { times: 1 });
  await button(page, "Join").click();
  await sees(page, "Slide to drive");
  await page.reload();
  await isMember(page, "Guest");
});

test("signing out everywhere else keeps this device in, even if the reply is lost", async ({ server, visit }) => {
  const old = await server.memberLink("First");
  const [page, other] = [await visit(old), await visit(server.origin)];
  await signIn(other, await linkForAnotherDevice(page));
  await sees(other, "Slide to drive");
  await page.route("**/me/token", (route) => route.fetch().then(() => route.abort()));
  await press(page, "Go back", "Sign out everywhere else", "Sign out everywhere else");
  await sees(other, "This layout is for its members");
  await page.reload();
  await button(page, "Nudge forward +2 m").click();
  await sees(page, "You are driving");
  await sees(await visit(old), "That token is not known here");
});
