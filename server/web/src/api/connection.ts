// One layout's WebSocket, kept alive: it notices silence, reconnects by itself, and matches replies to commands.

import type { ClientMessage, Command, Problem, ServerMessage, Welcome } from "../protocol";
import { COMMANDS } from "../protocol/commands";
import { type Area, NO_AREA } from "./area";
import { BadFrame, Unpacker } from "./packed";

/** `ended` is final: the server will not have this member back. */
export type Status = { is: "connecting" | "live" | "lost" } | { is: "ended"; why: Problem };

export type Update = Exclude<ServerMessage, { type: "reply" | "goodbye" }>;

export interface Listener {
  onUpdate(update: Update): void;
  onStatus(status: Status): void;
}

const CLOSE = { leaving: 1000, refused: 1008, silent: 4000 };
const RETRY_MS = { first: 250, longest: 4000 };
/** Counted in beats of a timer rather than by the clock, so that a frozen tab is not taken for a dead line. */
const SILENT_SECONDS = { probe: 4, dead: 9, deadBeforeWelcome: 30 };

/** A busy phone may be late with its hello, and an area may fill up. Neither is a reason to stay away. */
const PASSING = new Set(["timeout", "area_required"]);

const OFFLINE = { code: "unavailable", detail: "there is no connection just now" };
const UNANSWERED = { code: "unavailable", detail: "the connection was lost before the server answered" };

interface Pending {
  command: Command;
  sentAt: number;
  settle(refusal: Problem | undefined): void;
}

export class Connection {
  readonly #url: string;
  readonly #token: string | undefined;
  readonly #listener: Listener;
  readonly #pending = new Map<string, Pending>();
  /** Ids belong to the member, who may have other pages open. `randomUUID` is missing over plain HTTP. */
  readonly #idPrefix = crypto.getRandomValues(new Uint32Array(2)).join("-");
  readonly #heartbeat = setInterval(() => this.#beat(), 1000);
  /** The trains whose throttle this page has set. */
  readonly #throttled = new Set<string>();
  #area: Area;
  #sent = 0;
  #socket: WebSocket | undefined;
  #live = false;
  #silentSeconds = 0;
  #failures = 0;
  #retry: ReturnType<typeof setTimeout> | undefined;
  #goodbye: Problem | undefined;

  constructor(url: string, token: string | undefined, area: Area, listener: Listener) {
    this.#url = url;
    this.#token = token;
    this.#area = area;
    this.#listener = listener;
    this.#open();
  }

  /** The last that the server accepted, which each new socket asks for again. */
  get area(): Area {
    return this.#area;
  }

  get unanswered(): Command[] {
    return [...this.#pending.values()].map(({ command }) => command);
  }

  /** Resolves to the refusal, or to nothing if the command was accepted. */
  send(command: Command): Promise<Problem | undefined> {
    // A stop waits for the line to come back, since the server may not have missed this page yet.
    if (!this.#live && command.type !== "stop" && command.type !== "stopAll") return Promise.resolve(OFFLINE);
    if (command.type === "throttle") this.#throttled.add(command.train);
    const id = `${this.#idPrefix}-${this.#sent++}`;
    if (this.#live) this.#write({ ...command, id });
    return new Promise((settle) => this.#pending.set(id, { command, sentAt: Date.now(), settle }));
  }

  /** Tries the line now: the network has changed, or the page has woken. */
  check(): void {
    if (this.#retry !== undefined) this.#open();
    else if (this.#live) this.#silentSeconds = Math.max(this.#silentSeconds, SILENT_SECONDS.probe - 1);
  }

  /** Leaves on purpose, which frees this member's trains at once. */
  close(): void {
    clearInterval(this.#heartbeat);
    this.#hangUp(CLOSE.leaving);
    this.#giveUp(() => true);
  }

  #open(): void {
    this.#hangUp(CLOSE.silent);
    const socket = new WebSocket(this.#url);
    socket.binaryType = "arraybuffer";
    const unpacker = new Unpacker();
    socket.onopen = () =>
      this.#write({ type: "hello", token: this.#token, frames: "packed", axles: false, area: this.#area });
    socket.onmessage = ({ data }) => {
      try {
        this.#receive(typeof data === "string" ? JSON.parse(data) : { type: "frame", ...unpacker.unpack(data) });
      } catch (error) {
        if (!(error instanceof BadFrame)) throw error;
        // Each frame builds on the last, so only a new socket's keyframe mends this.
        console.warn(error);
        this.#closed(CLOSE.silent);
      }
    };
    socket.onclose = ({ code }) => this.#closed(code);
    this.#socket = socket;
    this.#silentSeconds = 0;
    this.#goodbye = undefined;
  }

  #receive(message: ServerMessage): void {
    this.#silentSeconds = 0;
    if (message.type === "reply") {
      this.#settle(message.id ?? "", "code" in message ? message : undefined);
    } else if (message.type === "goodbye") {
      this.#goodbye = message;
    } else {
      this.#listener.onUpdate(message);
      if (message.type === "welcome" && !this.#live) this.#resume(message);
    }
  }

  #resume({ member, state }: Welcome): void {
    this.#live = true;
    this.#failures = 0;
    this.#giveUp(({ command, sentAt }) => Date.now() - sentAt > COMMANDS[command.type].resendMs);
    for (const [id, { command }] of this.#pending) this.#write({ ...command, id });
    // A train that still hangs on the old socket would run on, then brake without warning when that is missed.
    for (const { id, driver, throttle } of state.trains) {
      if (throttle !== 0 && driver === member.id && this.#throttled.has(id)) {
        void this.send({ type: "throttle", train: id, speed: 0 });
      }
    }
    this.#listener.onStatus({ is: "live" });
  }

  #beat(): void {
    if (!this.#socket) return;
    this.#silentSeconds++;
    if (this.#silentSeconds >= (this.#live ? SILENT_SECONDS.dead : SILENT_SECONDS.deadBeforeWelcome)) {
      this.#closed(CLOSE.silent);
    } else if (this.#live && this.#silentSeconds === SILENT_SECONDS.probe) {
      // A page cannot see the server's own pings.
      this.#write({ type: "ping" });
    }
  }

  #closed(code: number): void {
    const why = this.#goodbye;
    if (why?.code === "area_required") this.#area = NO_AREA;
    if (code === CLOSE.refused && why && !PASSING.has(why.code)) {
      this.close();
      this.#listener.onStatus({ is: "ended", why });
      return;
    }
    this.#hangUp(CLOSE.silent);
    // What is not stored would be stale; and the server has braked the train or car, which must not set off by itself.
    this.#giveUp(({ command }) => !COMMANDS[command.type].isStored || COMMANDS[command.type].isHeldBySocket);
    // The random part keeps a whole club from coming back in the same instant.
    const wait = Math.min(RETRY_MS.first * 2 ** this.#failures++, RETRY_MS.longest) * (0.5 + Math.random() / 2);
    this.#retry = setTimeout(() => this.#open(), wait);
    this.#listener.onStatus({ is: "lost" });
  }

  #hangUp(code: number): void {
    clearTimeout(this.#retry);
    this.#retry = undefined;
    this.#live = false;
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close(code);
    this.#socket = undefined;
  }

  #giveUp(isHopeless: (pending: Pending) => boolean): void {
    for (const [id, pending] of this.#pending) if (isHopeless(pending)) this.#settle(id, UNANSWERED);
  }

  #settle(id: string, refusal: Problem | undefined): void {
    const pending = this.#pending.get(id);
    if (!refusal && pending?.command.type === "setArea") this.#area = pending.command.area ?? null;
    pending?.settle(refusal);
    this.#pending.delete(id);
  }

  #write(message: ClientMessage): void {
    this.#socket?.send(JSON.stringify(message));
  }
}
