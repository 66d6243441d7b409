// A real server on a free loopback port, with a database of its own.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { vi } from "vitest";
import type { MemberToken, Role, State, TrainState } from "../../src/protocol";

const BINARY =
  process.env.HIGHBALL_SERVER_BINARY ?? join(import.meta.dirname, "../../../../target/debug/highball-server");

export const ADMIN_TOKEN = "the-administrator-of-these-tests";

export class Server {
  readonly port: number;
  /** All that it has printed. */
  log = "";

  readonly #folder = mkdtempSync(join(tmpdir(), "highball-"));
  #process: ChildProcess | undefined;

  private constructor(port: number) {
    this.port = port;
  }

  static async launch(port = 0): Promise<Server> {
    const probe = createServer().listen(port, "127.0.0.1");
    await once(probe, "listening");
    const server = new Server((probe.address() as AddressInfo).port);
    await once(probe.close(), "close");
    await server.start();
    return server;
  }

  get origin(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  async start(): Promise<void> {
    const flags = ["--listen", `127.0.0.1:${this.port}`, "--database", `sqlite://${join(this.#folder, "test.db")}`];
    this.#process = spawn(BINARY, [...flags, "--withrottle", "127.0.0.1:0"], {
      env: { HIGHBALL_ADMIN_TOKEN: ADMIN_TOKEN },
    });
    for (const output of [this.#process.stdout, this.#process.stderr]) {
      output?.on("data", (text) => {
        this.log += text;
      });
    }
    await once(this.#process, "spawn");
    try {
      await vi.waitFor(() => this.call("GET", "/layouts/demo"), { timeout: 30_000 });
    } catch (cause) {
      await this.kill();
      throw new Error(`the server did not start:\n${this.log}`, { cause });
    }
  }

  /** As in a crash. */
  async kill(): Promise<void> {
    if (this.#process?.kill("SIGKILL")) await once(this.#process, "exit");
  }

  async dispose(): Promise<void> {
    await this.kill();
    rmSync(this.#folder, { recursive: true });
  }

  /** A REST request by the administrator. A string is sent as it is. */
  async call<Reply>(method: string, path: string, given?: object | string): Promise<Reply> {
    const headers = { Authorization: `Bearer ${ADMIN_TOKEN}` };
    const body = typeof given === "string" ? given : JSON.stringify(given);
    const response = await fetch(`${this.origin}/api/v1${path}`, { method, headers, body });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${text}`);
    return text && JSON.parse(text);
  }

  state(layout = "yard"): Promise<State> {
    return this.call("GET", `/layouts/${layout}/state`);
  }

  train(id = "goods"): Promise<TrainState> {
    return this.call("GET", `/layouts/yard/trains/${id}`);
  }

  adminLink(layout = "yard"): string {
    return `${this.origin}/#layout=${layout}&token=${ADMIN_TOKEN}`;
  }

  async memberLink(name: string, role: Role = "driver"): Promise<string> {
    const { token } = await this.call<MemberToken>("POST", "/layouts/yard/members", { name, role });
    return `${this.origin}/#layout=yard&token=${token}`;
  }
}
