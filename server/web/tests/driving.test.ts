// Driving: with a mouse, a keyboard and a finger, together, and through a lost connection.

import { expect } from "vitest";
import { button, CLUB_HOST, choose, placeOf, sees, test } from "./support/club";

test("one member drives and throws a lever in the scene, and another sees it", async ({ server, visit }) => {
  const watcher = await visit(await server.memberLink("Second"));
  await sees(watcher, "Straight · throw");
  const driver = await visit(await server.memberLink("First"), { webgl: true });
  await sees(driver, "Straight · throw");

  await driver.mouse.click(...(await placeOf(driver, "far.Switch", "scene")));
  await sees(watcher, "Left · throw");
  expect((await server.state()).switches["far.Switch"]).toBe(1);

  await driver.getByLabel("Throttle").fill("100");
  await sees(watcher, "First is driving");
  await sees(watcher, /^2 km\/h/m);
  await button(watcher, "People").click();
  await sees(watcher, "driver · driving Goods 1");
  await watcher.getByLabel("Throttle").fill("10");
  await sees(watcher, "First is driving that train");

  await button(driver, "Stop").click();
  await sees(watcher, /^0 km\/h/m);
  await button(driver, "Release").click();
  await sees(watcher, "Slide to drive");
});

test("a page says that the server has gone, and drives again when it is back", async ({ server, visit }) => {
  const page = await visit(await server.memberLink("First"), { webgl: true });
  await button(page, /Straight · throw/).click();
  await page.getByLabel("Throttle").fill("100");
  await sees(page, "You are driving");
  // Commands are stored in order, so this one's reply means that the page's are on disk too.
  await server.call("POST", "/layouts/yard/commands", { type: "stop", train: "shunter" });

  await server.kill();
  await sees(page, "Connection lost");
  await sees(page, /^– km\/h/m);
  await server.start();
  await page.getByText("Connection lost").waitFor({ state: "hidden" });
  await sees(page, "Left · throw");
  expect(await page.getByLabel("Throttle").inputValue()).toBe("0");
  await page.getByLabel("Throttle").fill("50");
  await expect.poll(() => server.train()).toMatchObject({ throttle: 0.25, driverName: "First" });
});

test("a phone has every control in reach of a finger", async ({ server, visit }) => {
  const viewport = { width: 390, height: 844 };
  const page = await visit(server.adminLink(), { webgl: true, viewport, isMobile: true, hasTouch: true });
  await sees(page, "Straight · throw");
  const boxes = await page
    .locator("button:visible, input:visible")
    .evaluateAll((controls) => controls.map((control) => control.getBoundingClientRect().toJSON()));
  expect(boxes.length).toBeGreaterThan(15);
  expect(boxes.filter((box) => box.left < 0 || box.right > 390 || box.bottom > 844 || box.height < 34)).toEqual([]);
  expect((await page.getByRole("region", { name: "Cab" }).boundingBox())?.height).toBeLessThan(844 * 0.4);

  await page.getByLabel("Throttle").tap();
  await expect.poll(async () => (await server.train()).speed).toBeGreaterThan(0);
  await button(page, /Straight · throw/).tap();
  await sees(page, "Left · throw");
  await button(page, "Stop").tap();
  await expect.poll(() => server.train()).toMatchObject({ speed: 0, throttle: 0 });
});

test("plain HTTP under another name works, with no clipboard or wake lock", async ({ server, visit }) => {
  const page = await visit(server.adminLink().replace("127.0.0.1", CLUB_HOST));
  expect(await page.evaluate(() => [isSecureContext, "wakeLock" in navigator])).toEqual([false, false]);
  await page.getByLabel("Throttle").click();
  await expect.poll(async () => (await server.train()).speed).toBeGreaterThan(0);
  await expect.poll(() => page.evaluate(() => document.querySelector("video")?.paused)).toBe(false);

  await button(page, "Invite").click();
  await button(page, "Make a link").click();
  await button(page, "Copy").click();
  await sees(page, "Copied");
});

test("without WebGL the map is the whole view, and a refusal is in words", async ({ server, visit }) => {
  const page = await visit(await server.memberLink("First"));
  await sees(page, "Straight · throw");
  expect((await page.getByLabel("Map of the layout").boundingBox())?.width).toBeGreaterThan(750);
  await page.mouse.click(...(await placeOf(page, "far.Switch", "map")));
  await sees(page, "Left · throw");
  await page.mouse.click(...(await placeOf(page, "near.Switch", "map")));
  await sees(page, "Turnout 2 cannot move while Pilot is on it");
});

test("the keyboard works the cab", async ({ server, visit }) => {
  const page = await visit(await server.memberLink("First"));
  await sees(page, "Straight · throw");
  await page.keyboard.press("t");
  await sees(page, "Left · throw");
  for (const key of ["r", "ArrowUp", "ArrowUp"]) await page.keyboard.press(key);
  await expect.poll(() => server.train()).toMatchObject({ throttle: -0.05 });
  await page.keyboard.press("Space");
  await expect.poll(() => server.train()).toMatchObject({ throttle: 0 });

  const ess = async () => (await server.train("shunter")).vehicles[0]?.axles?.[0]?.ess ?? Number.NaN;
  const before = await ess();
  for (const key of ["n", "f", "ArrowLeft"]) await page.keyboard.press(key);
  await expect.poll(ess).toBeCloseTo(before - 0.25);
});

test("a driver's screen is kept awake until the train is released", async ({ server, visit }) => {
  const prepare = () => {
    const mark = async (awake: boolean) => document.body.toggleAttribute("data-awake", awake);
    const request = () => mark(true).then(() => ({ release: () => mark(false) }));
    Object.defineProperty(navigator, "wakeLock", { value: { request } });
  };
  const page = await visit(await server.memberLink("First"), { prepare });
  const awake = () => page.locator("body[data-awake]").count();
  await button(page, "Nudge forward +2 m").click();
  await expect.poll(awake).toBe(1);
  await button(page, "Release").click();
  await expect.poll(awake).toBe(0);
});

test("reduced motion means realistic, until the member chooses otherwise", async ({ server, visit }) => {
  const page = await visit(await server.memberLink("First"), { reducedMotion: "reduce" });
  await sees(page, "Slide to drive");
  expect(await button(page, "Jump").count()).toBe(0);
  await choose(page, "Settings");
  await page.getByLabel("Playful").check();
  await button(page, "Close").click();
  expect(await button(page, "Jump").count()).toBe(1);
});

test("a horn is heard on another member's page", async ({ server, visit }) => {
  const prepare = () => {
    AudioNode.prototype.connect = new Proxy(AudioNode.prototype.connect, {
      apply(connect, source: AudioNode, given) {
        if (given[0] instanceof AudioDestinationNode) {
          const meter = Reflect.apply(connect, source, [new AnalyserNode(source.context, { fftSize: 32768 })]);
          const samples = new Float32Array(meter.fftSize);
          setInterval(() => {
            meter.getFloatTimeDomainData(samples);
            if (samples.some((sample) => sample > 0.01)) document.body.dataset.heard = "";
          }, 100);
        }
        return Reflect.apply(connect, source, given);
      },
    });
  };
  const listener = await visit(await server.memberLink("Second", "viewer"), { prepare });
  const heard = () => listener.locator("body[data-heard]").count();
  await listener.getByText("You are watching").click();
  const driver = await visit(await server.memberLink("First"));
  await sees(driver, "Slide to drive");
  expect(await heard()).toBe(0);
  await button(driver, "Horn").click();
  await expect.poll(heard).toBe(1);
});

test("a jump is seen on another member's page, and moves no axle", async ({ server, visit }) => {
  const viewer = await visit(await server.memberLink("Second", "viewer"), { webgl: true });
  await placeOf(viewer, "far.Switch", "scene");
  const picture = async () => (await viewer.screenshot()).toString("base64");
  let still = "";
  const hasSettled = async () => {
    const before = still;
    await viewer.waitForTimeout(1000);
    still = await picture();
    return still === before;
  };
  await expect.poll(hasSettled).toBe(true);

  const before = await server.train();
  // A slow screenshot can miss one jump.
  const isCaughtJumping = async () => {
    await server.call("POST", "/layouts/yard/commands", { type: "jump", train: before.id });
    return (await picture()) !== still;
  };
  await expect.poll(isCaughtJumping).toBe(true);
  expect(await server.train()).toEqual(before);
});

test("Space stops the train after a panel was used, and X does from inside one", async ({ server, visit }) => {
  const page = await visit(await server.memberLink("First"));
  const stopsBy = async (stop: () => Promise<void>) => {
    await page.getByLabel("Throttle").fill("10");
    await expect.poll(async () => (await server.train()).throttle).toBeGreaterThan(0);
    await stop();
    await expect.poll(() => server.train()).toMatchObject({ throttle: 0 });
  };
  await stopsBy(async () => {
    for (const name of ["People", "Close"]) await button(page, name).click();
    await page.keyboard.press("Space");
  });
  await stopsBy(async () => {
    await button(page, "Menu").click();
    await page.keyboard.press("x");
  });
});
