// What the page says of an export.

import { choose, press, sees, test } from "./support/club";

test("a plan's scale that XTrackCAD lacks is reported with the one that takes its place", async ({ server, visit }) => {
  const page = await visit(server.adminLink());
  await choose(page, "Export");
  await page.getByLabel("Model scale").fill("TT3");
  await Promise.all([page.waitForEvent("download"), press(page, "Save the XTrackCAD plan")]);
  await sees(page, "XTrackCAD has no scale called TT3, so the plan is in HO, at 1:87.1");
});
