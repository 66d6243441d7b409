// A throttle that is paired from the page, as the page and another member see it.

import { once } from "node:events";
import { connect } from "node:net";
import { expect } from "vitest";
import { button, choose, panel, placeOf, press, sees, test } from "./support/club";

const PHONE = { viewport: { width: 375, height: 667 } };

test("a throttle is paired on a phone's page, lights its engine for others, and is revoked", async ({
  server,
  visit,
}) => {
  const page = await visit(await server.memberLink("First"), PHONE);
  await choose(page, "Throttles");
  await page.getByPlaceholder("Old phone").fill("Old phone");
  await press(page, "Make a code");
  const code = await page.getByLabel("Pairing code", { exact: true }).inputValue();
  const port = Number(/port (\d+)/.exec(await panel(page).innerText())?.[1]);
  await press(page, "Go back");
  await sees(page, /Old phone\s+First/);

  const throttle = connect(port, "127.0.0.1").setEncoding("utf8");
  let heard = "";
  throttle.on("data", (text) => {
    heard += text;
  });
  const engine = (await server.train()).vehicles.find(({ powered }) => powered)?.id;
  throttle.write(`NPhone ${code}\nM0+S1<;>E${engine}\n`);
  await expect.poll(() => heard).toContain("M0AS1<;>s1");

  const viewer = await visit(await server.memberLink("Second", "viewer"));
  await placeOf(viewer, "far.Switch", "map");
  const picture = async () => (await viewer.screenshot()).toString("base64");
  let dark = "";
  const isStill = async () => {
    const before = dark;
    dark = await picture();
    return before === dark;
  };
  await expect.poll(isStill).toBe(true);
  throttle.write("M0A*<;>F10\nM0A*<;>F00\n");
  await expect.poll(async () => (await picture()) !== dark).toBe(true);

  await press(page, "Close");
  for (const name of ["More", "Lights"]) await button(page, name).click();
  await expect.poll(() => heard).toMatch(/F10\nM0AS1<;>F00\n/);

  const closed = once(throttle, "end");
  await choose(page, "Throttles");
  await press(page, "Revoke");
  await closed;
  expect(heard).toContain("has been revoked");
  expect(server.log).not.toContain(code);
});
