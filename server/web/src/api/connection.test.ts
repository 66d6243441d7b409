import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { NO_AREA } from "./area";
import { Connection } from "./connection";

class FakeSocket {
  static last: FakeSocket;
  sent: { type: string; id?: string }[] = [];
  closedWith: number | undefined;
  onopen?: () => void;
  onmessage?: (event: { data: string | ArrayBuffer }) => void;
  onclose?: (event: { code: number }) => void;

  constructor() {
    FakeSocket.last = this;
  }

  send(text: string) {
    this.sent.push(JSON.parse(text));
  }

  close(code: number) {
    this.closedWith = code;
  }

  say(message: object) {
    this.onmessage?.({ data: JSON.stringify(message) });
  }
}

function welcome(trains: object[] = []): FakeSocket {
  FakeSocket.last.onopen?.();
  FakeSocket.last.say({ type: "welcome", member: { id: "me" }, state: { trains } });
  return FakeSocket.last;
}

function connect() {
  const statuses: string[] = [];
  const connection = new Connection("ws://club", "secret", null, {
    onUpdate() {},
    onStatus: ({ is }) => statuses.push(is),
  });
  return { connection, statuses, socket: welcome() };
}

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("WebSocket", FakeSocket);
});

afterEach(() => {
  vi.clearAllTimers();
});

test("a quiet line that answers its probes stays open", () => {
  const { socket, statuses } = connect();
  for (let probes = 1; probes <= 5; probes++) {
    vi.advanceTimersByTime(4000);
    expect(socket.sent.filter(({ type }) => type === "ping")).toHaveLength(probes);
    socket.say({ type: "reply", id: null, ok: true });
  }
  expect(statuses).toEqual(["live"]);
});

test("a silent line is replaced, without the code that would free the trains", () => {
  const { socket, statuses } = connect();
  vi.advanceTimersByTime(10_000);
  expect(socket.closedWith).toBe(4000);
  expect(welcome()).not.toBe(socket);
  expect(statuses).toEqual(["live", "lost", "live"]);
});

test("an unanswered switch is sent again with its id, but no chat, throttle or steering", async () => {
  const { connection, socket } = connect();
  const thrown = connection.send({ type: "setSwitch", switch: "t1.Switch", state: 1 });
  const said = connection.send({ type: "chat", text: "Right away" });
  const driven = connection.send({ type: "throttle", train: "goods", speed: 9 });
  void connection.send({ type: "steer", car: "kart", theta: 0, speed: 9 });
  socket.onclose?.({ code: 1006 });
  vi.advanceTimersByTime(1000);

  const again = welcome();
  expect(again.sent).toEqual(socket.sent.slice(0, 2));
  again.say({ type: "reply", id: again.sent[1]?.id, ok: true });
  expect(await thrown).toBeUndefined();
  expect([(await said)?.code, (await driven)?.code]).toEqual(["unavailable", "unavailable"]);
});

test.each([
  [4, ["hello", "deltaEss", "toggle"]],
  [6, ["hello", "toggle"]],
  [31, ["hello"]],
])("after a break of %d s, only the commands that are still fresh are sent again", async (seconds, sent) => {
  const { connection, socket } = connect();
  const nudged = connection.send({ type: "deltaEss", train: "goods", deltaEss: 2 });
  void connection.send({ type: "toggle", switch: "t1.Switch" });
  socket.onclose?.({ code: 1006 });
  vi.advanceTimersByTime(seconds * 1000);
  // A socket that has had no welcome for 30 s is replaced.
  connection.check();
  const again = welcome();
  expect(again.sent.map(({ type }) => type)).toEqual(sent);
  again.say({ type: "reply", id: socket.sent[1]?.id, ok: true });
  expect((await nudged)?.code).toBe(sent.includes("deltaEss") ? undefined : "unavailable");
});

test("a removed member does not keep knocking", () => {
  const { socket, statuses } = connect();
  socket.say({ type: "goodbye", code: "unauthorized", detail: "you have been removed" });
  socket.onclose?.({ code: 1008 });
  vi.advanceTimersByTime(60_000);
  expect(FakeSocket.last).toBe(socket);
  expect(statuses).toEqual(["live", "ended"]);
});

test("a stop given in a short break is sent after it, and a train that the server has not braked is", () => {
  const { connection, socket } = connect();
  for (const train of ["goods", "taken"]) void connection.send({ type: "throttle", train, speed: 9 });
  socket.onclose?.({ code: 1006 });
  void connection.send({ type: "stop", train: "express" });
  vi.advanceTimersByTime(1000);

  const drivers = { goods: "me", taken: "another", elsewhere: "me" };
  const again = welcome(Object.entries(drivers).map(([id, driver]) => ({ id, driver, throttle: 9 })));
  expect(again.sent.slice(1)).toMatchObject([
    { type: "stop", train: "express" },
    { type: "throttle", train: "goods", speed: 0 },
  ]);
});

test("a frame that cannot be read brings a new socket, without the code that would free the trains", () => {
  const { socket, statuses } = connect();
  vi.spyOn(console, "warn").mockImplementationOnce(() => {});
  socket.onmessage?.({ data: Uint8Array.of(0, 1, 7, 0, 0).buffer });
  vi.advanceTimersByTime(1000);
  expect(socket.closedWith).toBe(4000);
  expect(welcome()).not.toBe(socket);
  expect(statuses).toEqual(["live", "lost", "live"]);
});

test("a new socket asks for the last area that was accepted, or for none if that has filled up", () => {
  const { connection, socket } = connect();
  for (const size of [10, 9000]) void connection.send({ type: "setArea", area: [0, 0, size, size] });
  socket.say({ type: "reply", id: socket.sent[1]?.id, ok: true });
  socket.say({ type: "reply", id: socket.sent[2]?.id, ok: false, code: "area_required" });
  socket.onclose?.({ code: 1006 });
  vi.advanceTimersByTime(1000);
  const second = welcome();
  expect(second.sent).toMatchObject([{ frames: "packed", area: [0, 0, 10, 10] }]);

  second.say({ type: "goodbye", code: "area_required", detail: "too many axles" });
  second.onclose?.({ code: 1008 });
  vi.advanceTimersByTime(1000);
  expect(welcome().sent).toMatchObject([{ area: NO_AREA }]);
});
