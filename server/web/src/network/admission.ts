// Decides where a link leads, from its secrets and the tokens that this browser already holds.

import type { Identity, InvitationPreview, LayoutSummary } from "../protocol";
import { may } from "../state/roles";
import { Api, Refusal } from "./api";
import { allTokens, CLUB_LAYOUTS, forgetToken, keepToken, memberToken, tokensFor } from "./keyring";
import type { Link } from "./link";

export type Admission =
  | { to: "layout"; api: Api; summary: LayoutSummary }
  | { to: "invitation"; secret: string; preview: InvitationPreview }
  | { to: "lobby"; notice?: string };

const NOTICES = {
  token: "That token is not known here. Ask an owner for a new link.",
  invitation: "This invitation has expired or was taken back. Ask an owner for a new one.",
  closed: "This layout is for its members. Ask an owner for an invitation.",
};

/** Rejects only when the server cannot answer just now. */
export async function admit(link: Link): Promise<Admission> {
  let layout = link.layout;
  let notice: string | undefined;
  let holder: Holder | undefined;

  if (link.token) {
    holder = await identify(link.token);
    if (holder) await keepUnlessWeaker(holder, link.token);
    else notice = NOTICES.token;
    layout = holder?.layout ?? layout;
  }
  const preview = link.invite ? await unlessRefused(new Api().preview(link.invite)) : undefined;
  if (link.invite && !preview) notice = NOTICES.invitation;
  layout = preview?.layout ?? layout;
  if (layout === undefined) return { to: "lobby", notice };

  for (const token of tokensFor(layout)) holder ??= await unlessForeign(await identify(token), layout);
  // A guest who follows an invitation again stays the same member, unless it offers more.
  if (link.invite && preview && !may(holder?.member, preview.role)) {
    return { to: "invitation", secret: link.invite, preview };
  }
  if (notice && !holder) return { to: "lobby", notice };

  const api = holder?.api ?? new Api();
  const summary = await unlessRefused(api.summary(layout));
  if (summary) return { to: "layout", api, summary };
  return { to: "lobby", notice: holder ? `There is no layout called ${layout}.` : NOTICES.closed };
}

/** Every layout that one of this browser's tokens opens. */
export async function knownLayouts(): Promise<LayoutSummary[]> {
  const lists = await Promise.all(allTokens().map((token) => unlessRefused(new Api(token).layouts())));
  return [...new Map(lists.flatMap((list) => list ?? []).map((layout) => [layout.id, layout])).values()];
}

type Holder = Identity & { api: Api };

/** A club's keeper may be a member of, or a visitor to, a layout that is not that club's. */
async function unlessForeign(holder: Holder | undefined, layout: string): Promise<Holder | undefined> {
  return holder?.club && !(await unlessRefused(holder.api.summary(layout))) ? undefined : holder;
}

/** An owner who tries a link that they made for somebody else must not lose their own token by it. */
async function keepUnlessWeaker({ layout, club, member }: Holder, token: string): Promise<void> {
  const kept = layout ? memberToken(layout) : undefined;
  const present = kept === undefined ? undefined : await identify(kept);
  if (!present || may(member, present.member.role)) keepToken(club ? CLUB_LAYOUTS : layout, token);
}

async function identify(token: string): Promise<Holder | undefined> {
  const api = new Api(token);
  // Anything else cannot even be put in a header.
  const identity = /^[ -~]+$/.test(token) ? await unlessRefused(api.me()) : undefined;
  if (!identity) forgetToken(token);
  return identity && { ...identity, api };
}

async function unlessRefused<Reply>(request: Promise<Reply>): Promise<Reply | undefined> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof Refusal && !error.passing) return undefined;
    throw error;
  }
}
