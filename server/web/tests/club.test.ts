// Running a club: members and their tokens, the history, and save points.

import { readFile } from "node:fs/promises";
import { expect } from "vitest";
import type { Member, MemberToken, SavePoint } from "../src/protocol";
import { button, choose, panel, press, sees, signIn, test } from "./support/club";

test("a new role holds at once on the open page, and a ban ends the stay", async ({ server, visit }) => {
  const guest = await visit(await server.memberLink("Second"));
  await sees(guest, "Slide to drive");
  const owner = await visit(await server.memberLink("First", "owner"));
  await sees(owner, "Slide to drive");
  await choose(owner, "Members");
  await press(owner, /^Manage Second #/);
  const dialog = owner.getByRole("dialog", { name: "Second" });
  await dialog.getByLabel("Name").fill("Third");
  await dialog.getByLabel("Role").selectOption({ index: 0 });
  await press(owner, "Save");
  await sees(guest, /Your role is now viewer/);
  expect(await guest.getByLabel("Throttle").isVisible()).toBe(false);

  await button(owner, /^Manage Third #/).click();
  await press(owner, "Ban");
  await owner.getByLabel("Reason, for the owners").fill("Racing");
  await press(owner, "Ban");
  await sees(guest, "This layout is for its members");
  await sees(owner, /Banned\s+Third\s+#\w+ · Racing/i);
  await sees(owner, "No address is blocked");
  await button(owner, "Lift").click();
  await expect.poll(() => server.call("GET", "/layouts/yard/bans")).toEqual([]);
});

test("an owner gives a member a new token, and then removes them", async ({ server, visit }) => {
  const guest = await visit(await server.memberLink("Second"));
  await sees(guest, "Slide to drive");
  const owner = await visit(server.adminLink());
  await sees(owner, "Slide to drive");
  await choose(owner, "Members");
  for (const name of [/^Manage Second #/, "New link", "Replace"]) await press(owner, name);
  const link = await owner.getByLabel("Link", { exact: true }).inputValue();
  await sees(guest, "This layout is for its members");
  await signIn(guest, link);
  await sees(guest, "Slide to drive");

  for (const name of ["Go back", "Remove", "Remove"]) await press(owner, name);
  await sees(guest, "This layout is for its members");
  expect(await server.call("GET", "/layouts/yard/members")).toEqual([]);
});

test("an owner tells apart members whose names look alike", async ({ server, visit }) => {
  await server.memberLink("Sam");
  // Its second letter is Cyrillic.
  const double = await visit(await server.memberLink("S\u0430m"));
  await button(double, "Nudge forward +2 m").click();
  const members = await server.call<Member[]>("GET", "/layouts/yard/members");
  const mark = `#${members.find(({ name }) => name !== "Sam")?.id.slice(0, 6)}`;

  const owner = await visit(server.adminLink());
  await sees(owner, "Goods 1");
  await choose(owner, "Members");
  await sees(owner, `${mark} · driver · driving Goods 1`);
  for (const name of [new RegExp(`^Manage .* ${mark}`), "Remove"]) await press(owner, name);
  expect(await owner.getByRole("dialog", { name: "Remove?" }).innerText()).toContain(mark);
  await press(owner, "Remove");
  await expect.poll(() => server.call("GET", "/layouts/yard/members")).toMatchObject([{ name: "Sam" }]);
});

test("Manage leaves alone a role that another owner has changed meanwhile", async ({ server, visit }) => {
  const { id } = await server.call<MemberToken>("POST", "/layouts/yard/members", { name: "Second", role: "builder" });
  const owner = await visit(server.adminLink());
  await choose(owner, "Members");
  await press(owner, /^Manage Second #/);
  await server.call("PATCH", `/layouts/yard/members/${id}`, { role: "viewer" });
  await panel(owner).getByLabel("Name").fill("Third");
  await press(owner, "Save");
  await expect.poll(() => server.call("GET", "/layouts/yard/members")).toEqual([{ id, name: "Third", role: "viewer" }]);
});

test("the history is paged, and filtered by member and by driving", async ({ server, visit }) => {
  const page = await visit(await server.memberLink("First"));
  await button(page, /Straight · throw/).click();
  await sees(page, "Left · throw");
  for (let count = 0; count < 55; count++) {
    await server.call("POST", "/layouts/yard/commands", { type: "namePiece", piece: "near", name: `Points ${count}` });
  }
  await choose(page, "History");
  const lines = page.getByRole("list", { name: "What was done" }).getByRole("listitem");
  await expect.poll(() => lines.count()).toBe(50);
  expect(await lines.first().innerText()).toContain("Points 54");
  await press(page, "Show older");
  await sees(page, "Points 0");

  await page.getByLabel("Member").selectOption(await page.getByRole("option", { name: /First/ }).innerText());
  await expect.poll(() => lines.count()).toBe(0);
  await page.getByLabel("With driving").check();
  await expect.poll(() => lines.allInnerTexts()).toEqual([expect.stringMatching(/^First threw Turnout 1/)]);
});

test("an owner takes back one member's changes from a line of the history", async ({ server, visit }) => {
  const { token } = await server.call<MemberToken>("POST", "/layouts/yard/members", {
    name: "Second",
    role: "builder",
  });
  const order = (command: object) =>
    fetch(`${server.origin}/api/v1/layouts/yard/commands`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(command),
    });
  await order({ type: "removeTrain", train: "shunter" });
  await order({ type: "extend", shape: "straight", objId: "stray", position: [0, 0, 900] });
  await server.call("POST", "/layouts/yard/commands", { type: "placeSignal", signal: { edge: "stray", ess: 5 } });

  const page = await visit(await server.memberLink("First", "owner"));
  await choose(page, "History");
  await page.getByLabel("Member").selectOption(await page.getByRole("option", { name: /Second/ }).innerText());
  const line = page.getByRole("listitem").filter({ hasText: "took a train off the track" });
  await line.getByRole("button", { name: "Take back from here" }).click();
  await press(page, "Take back");
  await sees(page, "Taken back: 1 change by Second.");
  await page.getByText("Details").click();
  await sees(page, "the signal sig1 has since been put on stray");
  expect((await server.state()).trains).toHaveLength(2);
});

test("a save point is made, downloaded, restored and deleted", async ({ server, visit }) => {
  const page = await visit(await server.memberLink("First", "owner"));
  await sees(page, "Pilot");
  await choose(page, "Save points");
  await page.getByLabel("Name", { exact: true }).fill("Before tea");
  await press(page, "Save now");
  const point = page.getByRole("listitem").filter({ has: page.getByText("Before tea", { exact: true }) });
  const its = (name: string) => point.getByRole("button", { name }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), its("Download")]);
  expect(JSON.parse(await readFile(await download.path(), "utf8")).trains).toHaveLength(2);

  await server.call("DELETE", "/layouts/yard/trains/shunter");
  await page.getByText("Pilot").waitFor({ state: "detached" });
  await its("Restore");
  await sees(page, /goes back to “Before tea” of .* \(\d+ pieces, 2 trains, .*kB\)\. The present is saved first\./);
  await press(page, "Restore");
  await sees(page, "Pilot");
  // The restored layout can arrive before the reply, which closes the panel.
  await page.getByRole("dialog").waitFor({ state: "detached" });

  await choose(page, "Save points");
  await sees(page, /Before First restored a save point\s.* · automatic · \d+ pieces, 1 train, /);
  await its("Delete");
  await press(page, "Delete");
  await point.waitFor({ state: "detached" });
  const left = await server.call<SavePoint[]>("GET", "/layouts/yard/savepoints");
  expect(left.filter(({ automatic }) => !automatic)).toEqual([]);
});

test("a recording is started, stopped, downloaded and deleted", async ({ server, visit }) => {
  const page = await visit(await server.memberLink("First", "owner"));
  await sees(page, "Pilot");
  await choose(page, "This layout", "Recording");
  await press(page, "Record");
  await sees(page, "Any earlier recording goes");
  await press(page, "Record");
  await sees(page, "Recording now.");
  await server.call("DELETE", "/layouts/yard/trains/shunter");
  await press(page, "Stop");
  await sees(page, "The recording has ended");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  expect(await readFile(await download.path(), "utf8")).toContain('{"type":"removeTrain","train":"shunter"}');
  await press(page, "Delete");
  await sees(page, "There is no recording.");
});
