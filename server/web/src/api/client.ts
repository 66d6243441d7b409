// The server's REST routes, typed by its OpenAPI description. A token travels only in the Authorization header.

import type { ErrorBody, Problem, Routes } from "../protocol";
import { refusalText } from "../text/refusals";

export const API_ROOT = "/api/v1";

/** A request that failed. Its message is fit to show. */
export class Refusal extends Error {
  /** Itself, with its place if it has one. */
  readonly problem: Problem;
  /** Every fault of a refused plan. */
  readonly problems: Problem[];

  constructor({ problems, ...problem }: Problem & Pick<ErrorBody, "problems">) {
    super(refusalText(problem));
    this.problem = problem;
    this.problems = problems ?? [];
  }

  /** Whether the same request may work in a moment. */
  get passing(): boolean {
    return ["unavailable", "rate_limited", "timeout", "internal"].includes(this.problem.code);
  }
}

/** Gives the refusal in place of the reply. It rejects only when the server cannot answer just now. */
export async function orRefusal<Reply>(request: Promise<Reply>): Promise<Reply | Refusal> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof Refusal && !error.passing) return error;
    throw error;
  }
}

export async function unlessRefused<Reply>(request: Promise<Reply>): Promise<Reply | undefined> {
  const reply = await orRefusal(request);
  return reply instanceof Refusal ? undefined : reply;
}

/** For anything but an upload. A request on a line that has died may otherwise never end. */
const PATIENCE_MS = 60_000;
const UNREACHABLE = { code: "unavailable", detail: "the server cannot be reached" };

type Route = keyof Routes;
/** A route's path parameters, `query` and `body`. It may be left out if all of them may. */
type Input<R extends Route> = object extends Routes[R]["input"] ? [Routes[R]["input"]?] : [Routes[R]["input"]];

export class Api {
  /** Why nothing may be changed on `layout` just now. Such a request is then refused without being sent. */
  objection = (): Problem | undefined => undefined;

  /** A visitor has no token. `layout` stands for a route's `{id}`, unless a call gives another. */
  constructor(
    readonly token?: string,
    readonly layout?: string,
  ) {}

  async call<R extends Route>(route: R, ...[input]: Input<R>): Promise<Routes[R]["reply"]> {
    const response = await this.#request(route, input);
    if (response.status === 204) return undefined;
    return response.json().catch(() => Promise.reject(new Refusal(UNREACHABLE)));
  }

  async download<R extends Route>(route: R, ...[input]: Input<R>): Promise<Blob> {
    return (await this.#request(route, input)).blob();
  }

  async #request(route: Route, input: { query?: object; body?: unknown; [name: string]: unknown } = {}) {
    const [method, pattern = ""] = route.split(" ");
    const changesLayout = method !== "GET" && pattern.includes("{id}") && (input.id ?? this.layout) === this.layout;
    const objection = changesLayout && this.objection();
    if (objection) throw new Refusal(objection);
    const { query = {}, body } = input;
    const path = pattern.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(`${input[name] ?? this.layout}`));
    const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]));
    const address = API_ROOT + path + (given.length > 0 ? `?${new URLSearchParams(given)}` : "");

    const headers = new Headers();
    if (this.token) headers.set("Authorization", `Bearer ${this.token}`);
    if (!(body instanceof Blob)) headers.set("Content-Type", "application/json");
    const content = body instanceof Blob ? body : JSON.stringify(body);
    const signal = method === "PUT" ? undefined : AbortSignal.timeout(PATIENCE_MS);
    const response = await fetch(address, { method, headers, body: content, signal }).catch(() => undefined);
    if (response?.ok) return response;
    // A proxy in front of a stopped server answers with a page of its own.
    const problem: ErrorBody | undefined = await response?.json().catch(() => undefined);
    throw new Refusal(problem?.code ? problem : UNREACHABLE);
  }
}
