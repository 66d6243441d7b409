// The server's REST routes. A token travels only in the Authorization header.

import type {
  Ahead,
  Backdrop,
  Ban,
  Club,
  ClubSaved,
  Command,
  ErrorBody,
  History,
  Identity,
  Invitation,
  InvitationLink,
  InvitationPreview,
  KartTrack,
  LayoutSaved,
  LayoutSummary,
  Member,
  MemberChange,
  MemberToken,
  NewBan,
  Pairing,
  PairingCode,
  Preview,
  Problem,
  QuotaChange,
  Recording,
  RoadGraph,
  Role,
  SavePoint,
  Shape,
  State,
  Stock,
  ThrottleService,
  Track,
  TrainState,
} from "../protocol";

export const API_ROOT = "/api/v1";

/** A request that failed. Its message is fit to show. */
export class Refusal extends Error {
  readonly code: string;
  /** Every fault of a refused plan. */
  readonly problems: Problem[];
  /** Itself, with its place if it has one. */
  readonly problem: Problem;

  constructor({ problems, ...problem }: Problem & Pick<ErrorBody, "problems">) {
    super(problem.detail);
    this.code = problem.code;
    this.problem = problem;
    this.problems = problems ?? [];
  }

  /** Whether the same request may work in a moment. */
  get passing(): boolean {
    return ["unavailable", "rate_limited", "timeout", "internal"].includes(this.code);
  }
}

/** For anything but an upload. A request on a line that has died may otherwise never end. */
const PATIENCE_MS = 60_000;
const UNREACHABLE = { code: "unavailable", detail: "the server cannot be reached" };

export type ExportFormat = "json" | "x3d" | "svg" | "xtc";

/** What an upload may do to a layout that is there already. */
export interface Replacing {
  replace?: boolean;
  /** Whether a plan is to keep nothing of it. */
  afresh?: boolean;
}

export interface HistoryQuery {
  limit: number;
  before?: number;
  member?: string;
  driving: boolean;
}

export function layoutPath(layout: string): string {
  return `/layouts/${encodeURIComponent(layout)}`;
}

function queryOf(fields: object): string {
  const given = Object.entries(fields).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]));
  return given.length > 0 ? `?${new URLSearchParams(given)}` : "";
}

export class Api {
  /** A visitor has none. */
  readonly token: string | undefined;

  constructor(token?: string) {
    this.token = token;
  }

  me(): Promise<Identity> {
    return this.#json("GET", "/me");
  }

  renewOwnToken(): Promise<MemberToken> {
    return this.#json("POST", "/me/token");
  }

  stock(layout: string): Promise<Stock[]> {
    return this.#json("GET", `${layoutPath(layout)}/stock`);
  }

  shapes(): Promise<Shape[]> {
    return this.#json("GET", "/shapes");
  }

  previewEdit(layout: string, edit: Command): Promise<Preview> {
    return this.#json("POST", `${layoutPath(layout)}/preview`, edit);
  }

  layouts(): Promise<LayoutSummary[]> {
    return this.#json("GET", "/layouts");
  }

  summary(layout: string): Promise<LayoutSummary> {
    return this.#json("GET", layoutPath(layout));
  }

  track(layout: string): Promise<Track> {
    return this.#json("GET", `${layoutPath(layout)}/track?geometry=true`);
  }

  backdrop(layout: string): Promise<Backdrop> {
    return this.#json("GET", `${layoutPath(layout)}/backdrop`);
  }

  roads(layout: string): Promise<RoadGraph[]> {
    return this.#json("GET", `${layoutPath(layout)}/roads`);
  }

  road(layout: string, objId: string): Promise<RoadGraph> {
    return this.#json("GET", `${layoutPath(layout)}/roads/${objId}`);
  }

  /** The two files are in base64. */
  async putRoad(layout: string, objId: string, road: KartTrack): Promise<void> {
    const upload = new Blob([JSON.stringify(road)], { type: "application/json" });
    await this.#request("PUT", `${layoutPath(layout)}/roads/${objId}?base64=true`, upload);
  }

  warnings(layout: string): Promise<Problem[]> {
    return this.#json("GET", `${layoutPath(layout)}/warnings`);
  }

  train(layout: string, id: string): Promise<TrainState> {
    return this.#json("GET", `${layoutPath(layout)}/trains/${encodeURIComponent(id)}`);
  }

  state(layout: string): Promise<State> {
    return this.#json("GET", `${layoutPath(layout)}/state`);
  }

  async command(layout: string, command: Command): Promise<void> {
    await this.#request("POST", `${layoutPath(layout)}/commands`, command);
  }

  ahead(layout: string, train: string): Promise<Ahead> {
    return this.#json("GET", `${layoutPath(layout)}/trains/${train}/ahead`);
  }

  async export(layout: string, format: ExportFormat, scale?: string): Promise<Blob> {
    return (await this.#request("GET", `${layoutPath(layout)}/export${queryOf({ format, scale })}`)).blob();
  }

  async savedDocument(layout: string, savePoint: string): Promise<Blob> {
    return (await this.#request("GET", `${layoutPath(layout)}/savepoints/${savePoint}/document`)).blob();
  }

  history(layout: string, query: HistoryQuery): Promise<History> {
    return this.#json("GET", `${layoutPath(layout)}/history${queryOf(query)}`);
  }

  savePoints(layout: string): Promise<SavePoint[]> {
    return this.#json("GET", `${layoutPath(layout)}/savepoints`);
  }

  save(layout: string, name: string): Promise<SavePoint> {
    return this.#json("POST", `${layoutPath(layout)}/savepoints`, { name });
  }

  async restore(layout: string, savePoint: string): Promise<void> {
    await this.#request("POST", `${layoutPath(layout)}/savepoints/${savePoint}/restore`);
  }

  async deleteSavePoint(layout: string, savePoint: string): Promise<void> {
    await this.#request("DELETE", `${layoutPath(layout)}/savepoints/${savePoint}`);
  }

  recording(layout: string): Promise<Recording | null> {
    return this.#json("GET", `${layoutPath(layout)}/recording`);
  }

  async startRecording(layout: string): Promise<void> {
    await this.#request("POST", `${layoutPath(layout)}/recording`);
  }

  async stopRecording(layout: string): Promise<void> {
    await this.#request("POST", `${layoutPath(layout)}/recording/stop`);
  }

  async recordingFile(layout: string): Promise<Blob> {
    return (await this.#request("GET", `${layoutPath(layout)}/recording/file`)).blob();
  }

  async deleteRecording(layout: string): Promise<void> {
    await this.#request("DELETE", `${layoutPath(layout)}/recording`);
  }

  upload(layout: string, plan: Blob | object, replacing: Replacing = {}): Promise<LayoutSaved> {
    return this.#json("PUT", `${layoutPath(layout)}${queryOf(replacing)}`, plan);
  }

  async deleteLayout(layout: string): Promise<void> {
    await this.#request("DELETE", layoutPath(layout));
  }

  async setOpen(layout: string, open: boolean): Promise<void> {
    await this.#request("PUT", `${layoutPath(layout)}/access`, { open });
  }

  members(layout: string): Promise<Member[]> {
    return this.#json("GET", `${layoutPath(layout)}/members`);
  }

  addMember(layout: string, name: string, role: Role): Promise<MemberToken> {
    return this.#json("POST", `${layoutPath(layout)}/members`, { name, role });
  }

  async removeMember(layout: string, member: string): Promise<void> {
    await this.#request("DELETE", `${layoutPath(layout)}/members/${member}`);
  }

  changeMember(layout: string, member: string, change: MemberChange): Promise<Member> {
    return this.#json("PATCH", `${layoutPath(layout)}/members/${member}`, change);
  }

  renewToken(layout: string, member: string): Promise<MemberToken> {
    return this.#json("POST", `${layoutPath(layout)}/members/${member}/token`);
  }

  bans(layout: string): Promise<Ban[]> {
    return this.#json("GET", `${layoutPath(layout)}/bans`);
  }

  ban(layout: string, ban: NewBan): Promise<Ban> {
    return this.#json("POST", `${layoutPath(layout)}/bans`, ban);
  }

  async liftBan(layout: string, member: string): Promise<void> {
    await this.#request("DELETE", `${layoutPath(layout)}/bans/${member}`);
  }

  clubs(): Promise<Club[]> {
    return this.#json("GET", "/clubs");
  }

  club(id: string): Promise<Club> {
    return this.#json("GET", `/clubs/${id}`);
  }

  setClub(id: string, change: QuotaChange): Promise<ClubSaved> {
    return this.#json("PUT", `/clubs/${id}`, change);
  }

  renewClubToken(id: string): Promise<MemberToken> {
    return this.#json("POST", `/clubs/${id}/token`);
  }

  async exportClub(id: string): Promise<Blob> {
    return (await this.#request("GET", `/clubs/${id}/export`)).blob();
  }

  async eraseClub(id: string): Promise<void> {
    await this.#request("DELETE", `/clubs/${id}`);
  }

  invitations(layout: string): Promise<Invitation[]> {
    return this.#json("GET", `${layoutPath(layout)}/invitations`);
  }

  invite(layout: string, role: Role, expiresIn: number): Promise<InvitationLink> {
    return this.#json("POST", `${layoutPath(layout)}/invitations`, { role, expiresIn });
  }

  async revoke(layout: string, invitation: string): Promise<void> {
    await this.#request("DELETE", `${layoutPath(layout)}/invitations/${invitation}`);
  }

  throttleService(layout: string): Promise<ThrottleService> {
    return this.#json("GET", `${layoutPath(layout)}/withrottle`);
  }

  pairings(layout: string): Promise<Pairing[]> {
    return this.#json("GET", `${layoutPath(layout)}/withrottle/codes`);
  }

  pair(layout: string, name?: string): Promise<PairingCode> {
    return this.#json("POST", `${layoutPath(layout)}/withrottle/codes`, { name });
  }

  async unpair(layout: string, pairing: string): Promise<void> {
    await this.#request("DELETE", `${layoutPath(layout)}/withrottle/codes/${pairing}`);
  }

  preview(secret: string): Promise<InvitationPreview> {
    return this.#json("POST", "/invitations/preview", { secret });
  }

  accept(secret: string, name: string): Promise<MemberToken> {
    return this.#json("POST", "/invitations/accept", { secret, name });
  }

  async #json<Reply>(method: string, path: string, body?: object): Promise<Reply> {
    const response = await this.#request(method, path, body);
    return response.json().catch(() => Promise.reject(new Refusal(UNREACHABLE)));
  }

  async #request(method: string, path: string, body?: object): Promise<Response> {
    const headers = new Headers();
    if (this.token) headers.set("Authorization", `Bearer ${this.token}`);
    if (body && !(body instanceof Blob)) headers.set("Content-Type", "application/json");
    const content = body instanceof Blob ? body : JSON.stringify(body);
    const signal = body instanceof Blob ? undefined : AbortSignal.timeout(PATIENCE_MS);
    const response = await fetch(API_ROOT + path, { method, headers, body: content, signal }).catch(() => undefined);
    if (response?.ok) return response;
    // A proxy in front of a stopped server answers with a page of its own.
    const problem: ErrorBody | undefined = await response?.json().catch(() => undefined);
    throw new Refusal(problem?.code ? problem : UNREACHABLE);
  }
}
