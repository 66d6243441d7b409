// Getting in: invitations, tokens and open layouts; and talking once there.

import { expect } from "vitest";
import type { InvitationLink, Member } from "../src/protocol";
import { button, picker, press, sees, test } from "./support/club";

test("a guest joins with only a name, and comes back as the same driver", async ({ server, visit }) => {
  const owner = await visit(server.adminLink());
  await button(owner, "Invite").click();
  await button(owner, "Make a link").click();
  const link = await owner.getByLabel("Link", { exact: true }).inputValue();
  expect(await owner.getByLabel("QR code").isVisible()).toBe(true);
  expect(owner.url()).toBe(`${server.origin}/#layout=yard`);

  const guest = await visit(link);
  await sees(guest, "You are invited as driver");
  expect(guest.url()).toBe(`${server.origin}/#layout=yard`);
  await guest.reload();
  await guest.getByLabel("Your name").fill("Guest");
  await button(guest, "Join").click();
  await picker(guest).selectOption("Pilot");
  await button(guest, "Nudge back −2 m").click();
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

test("a link pasted without its scheme works where storage is refused, until its member is removed", async ({
  server,
  visit,
}) => {
  const prepare = () => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("refused", "SecurityError");
      },
    });
  };
  const page = await visit(`${server.origin}/#layout=yard&token=mistyped`, { prepare });
  await sees(page, "That token is not known here");
  await page.getByLabel("Link or token").fill((await server.memberLink("First")).replace("http://", ""));
  await button(page, "Open").click();
  await sees(page, "Slide to drive");

  const [member] = await server.call<Member[]>("GET", "/layouts/yard/members");
  await server.call("DELETE", `/layouts/yard/members/${member?.id}`);
  await sees(page, "This layout is for its members");
});

test("names and chat stay text", async ({ server, visit }) => {
  const [name, text] = ["<i>First</i>", "<img src=x onerror=alert(1)> w & s"];
  const reader = await visit(await server.memberLink("Second"));
  const writer = await visit(await server.memberLink(name));
  await button(writer, "Nudge forward +2 m").click();
  for (const page of [reader, writer]) await button(page, "People").click();
  await writer.getByLabel("Message").pressSequentially(text);
  await writer.keyboard.press("Enter");

  await sees(reader, `${name} ${text}`);
  await sees(reader, `${name} is driving`);
  expect(await reader.locator("i, img").count()).toBe(0);
  expect((await server.train()).throttle).toBe(0);
});

test("a link for another address is not tried here", async ({ server, visit }) => {
  const page = await visit(server.origin);
  await page.getByLabel("Link or token").fill("https://elsewhere.test/#layout=yard&token=theirs");
  await button(page, "Open").click();
  await sees(page, "That link is for another address");
});

test("a demoted guest who opens the invitation again stays demoted, and the same member", async ({ server, visit }) => {
  const { link } = await server.call<InvitationLink>("POST", "/layouts/yard/invitations", { role: "driver" });
  const guest = await visit(link);
  await guest.getByLabel("Your name").fill("Guest");
  await button(guest, "Join").click();
  await sees(guest, "Slide to drive");
  const [member] = await server.call<Member[]>("GET", "/layouts/yard/members");
  await server.call("PATCH", `/layouts/yard/members/${member?.id}`, { role: "viewer" });
  await guest.goto("about:blank");
  await guest.goto(link);
  await sees(guest, "You are watching");
  expect(await server.call("GET", "/layouts/yard/members")).toEqual([{ ...member, role: "viewer" }]);
});

test("somebody at a banned address is told so, and not that the invitation has expired", async ({ server, visit }) => {
  const { link } = await server.call<InvitationLink>("POST", "/layouts/yard/invitations", { role: "driver" });
  const page = await visit(server.origin);
  // Every test has one address, and a ban spares the address of whoever makes it.
  const refusal = { status: 403, json: { code: "banned", detail: "somebody at your address is banned" } };
  await page.route("**/invitations/preview", (route) => route.fulfill(refusal));
  await page.goto(link);
  await sees(page, "are banned from this layout");
});

test("what is typed in People is chat, also after Send has been clicked", async ({ server, visit }) => {
  const page = await visit(await server.memberLink("First"));
  await sees(page, "Straight · throw");
  const before = await server.state();
  await button(page, "People").click();
  for (const text of ["are you there", "what a turnout"]) {
    await page.keyboard.type(text);
    await press(page, "Send");
    await sees(page, `First ${text}`);
  }
  await page.getByRole("log").click();
  await page.keyboard.type("that was it\n");
  await sees(page, "First that was it");
  expect(await server.state()).toMatchObject({ trains: before.trains, switches: before.switches });
});
