// The administrator lets a club in, and the club makes a layout.

import { expect } from "vitest";
import { button, sees, test } from "./support/club";
import { ADMIN_TOKEN } from "./support/server";

test("a club gets a link, makes a layout within its quota, and is exported and erased", async ({ server, visit }) => {
  const admin = await visit(`${server.origin}/#token=${ADMIN_TOKEN}`);
  await button(admin, "Clubs").click();
  await admin.getByLabel("Short name").fill("north");
  await button(admin, "Add club").click();
  const link = await admin
    .getByRole("dialog", { name: "The link for north" })
    .getByLabel("Link", { exact: true })
    .inputValue();
  await admin.keyboard.press("Escape");
  await button(admin, "Manage north").click();
  await admin.getByRole("spinbutton", { name: "Layouts" }).fill("1");
  await button(admin, "Save").click();
  await sees(admin, "Layouts: 0 of 1.");

  const club = await visit(link);
  await button(club, "Sign in").click();
  await button(club, "New toy layout").click();
  await club.waitForURL(/layout=north-toy-railway/);
  await club.goBack();
  await button(club, "New toy layout").click();
  await sees(club, "past its quota");
  expect(await club.getByText("Test Yard").count()).toBe(0);
  await button(club, "Your club, north").click();
  const [download] = await Promise.all([club.waitForEvent("download"), button(club, "Export everything").click()]);
  expect(download.suggestedFilename()).toBe("north.zip");

  await button(admin, "Manage north").click();
  await button(admin, "Erase club").click();
  await admin.getByRole("dialog", { name: "Erase?" }).getByRole("button", { name: "Erase" }).click();
  await button(admin, "Manage north").waitFor({ state: "detached" });
});
