// Getting in: invitations, tokens and open layouts; and talking once there.

import { expect } from "vitest";
import type { Member } from "../src/protocol";
import { button, sees, test } from "./support/club";

test("a guest joins with only a name, and comes back as the same driver", async ({ server, visit }) => {
  const owner = await visit(server.adminLink());
  await button(owner, "Invite").click();
  await button(owner, "Make a link").click();
  const link = await owner.getByLabel("Link", { exact: true }).inputValue();
  expect(await owner.getByLabel("QR code").isVisible()).toBe(true);
  expect(owner.url()).toBe(`${server.origin}/#layout=yard`);

  const guest = await visit(link);
  await sees(guest, "You are invited as a driver");
  expect(guest.url()).toBe(`${server.origin}/#layout=yard`);
  await guest.reload();
  await guest.getByLabel("Your name").fill("Guest");
  await button(guest, "Join").click();
  await button(guest, "Pilot").click();
  await button(guest, "Nudge back").click();
  await sees(guest, "You are driving");

  await guest.goto("about:blank");
  await guest.goto(link);
  await sees(guest, "You are driving");
  expect(await server.call("GET", "/layouts/yard/members")).toMatchObject([{ name: "Guest", role: "driver" }]);

  await owner.keyboard.press("Escape");
  await button(owner, "Revoke").click();
  await expect.poll(() => server.call("GET", "/layouts/yard/invitations")).toEqual([]);
  await sees(await visit(link), "This invitation has expired or was taken back");
});

test("a visitor may only watch, and only once the layout is open", async ({ server, visit }) => {
  const visitor = await visit(`${server.origin}/#layout=yard`);
  await sees(visitor, "This layout is for its members");
  const owner = await visit(server.adminLink());
  await button(owner, "Invite").click();
  await owner.getByLabel("Anybody may watch").check();
  await sees(owner, "Show the link for watching");

  await visitor.reload();
  await sees(visitor, "You are watching");
  expect(await visitor.getByLabel("Throttle").isVisible()).toBe(false);
  expect(await button(visitor, "Invite").count()).toBe(0);
});

test("a pasted link works where storage is refused, until its member is removed", async ({ server, visit }) => {
  const prepare = () => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("refused", "SecurityError");
      },
    });
  };
  const page = await visit(`${server.origin}/#layout=yard&token=mistyped`, { prepare });
  await sees(page, "That token is not known here");
  await page.getByLabel("Link or token").fill(await server.memberLink("First"));
  await button(page, "Open").click();
  await sees(page, "Slide to drive");

  const [member] = await server.call<Member[]>("GET", "/layouts/yard/members");
  await server.call("DELETE", `/layouts/yard/members/${member?.id}`);
  await sees(page, "paste the link that you were sent");
});

test("names and chat stay text", async ({ server, visit }) => {
  const [name, text] = ["<i>First</i>", "<img src=x onerror=alert(1)> w & s"];
  const reader = await visit(await server.memberLink("Second"));
  const writer = await visit(await server.memberLink(name));
  await button(writer, "Nudge forward").click();
  for (const page of [reader, writer]) await button(page, "People").click();
  await writer.getByLabel("Message").pressSequentially(text);
  await writer.keyboard.press("Enter");

  await sees(reader, `${name} ${text}`);
  await sees(reader, `${name} is driving`);
  expect(await reader.locator("i, img").count()).toBe(0);
  expect((await server.train()).throttle).toBe(0);
});

test("a weaker link does not cost an owner their token, and signing out forgets all", async ({ server, visit }) => {
  const page = await visit(await server.memberLink("First", "owner"));
  await sees(page, "Slide to drive");
  await page.goto(await server.memberLink("Second", "viewer"));
  await sees(page, "You are watching");
  await page.reload();
  await sees(page, "Slide to drive");

  await page.goto(server.adminLink());
  await page.waitForFunction(() => JSON.stringify(localStorage).includes("*="));
  await page.reload();
  for (const name of ["Menu", "Sign out"]) await button(page, name).click();
  await page.getByRole("dialog", { name: "Sign out?" }).getByRole("button", { name: "Sign out" }).click();
  await page.getByLabel("Link or token").fill("https://elsewhere.test/#layout=yard&token=theirs");
  await button(page, "Open").click();
  await sees(page, "That link is for another address");
  await page.goto(`${server.origin}/#layout=yard`);
  await sees(page, "This layout is for its members");
});
