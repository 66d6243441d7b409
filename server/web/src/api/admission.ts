// Decides where a link leads, from its secrets and the sign-ins that this browser already holds.

import type { Identity, InvitationPreview, LayoutSummary } from "../protocol";
import { may, ROLES } from "../protocol/roles";
import { recall, remember } from "../settings/storage";
import { t } from "../text/messages";
import { Api, orRefusal, Refusal, unlessRefused } from "./client";
import { isSameMember, refreshSignIns, type SignIn, signIns, signInWith } from "./keyring";
import type { Link } from "./link";

export type Admission =
  | { to: "layout"; signIn?: SignIn; summary: LayoutSummary }
  | { to: "invitation"; secret: string; preview: InvitationPreview }
  | { to: "sign-in"; secret: string; identity: Identity; layout?: string }
  | { to: "lobby"; notice?: string };

export interface KnownLayout {
  summary: LayoutSummary;
  signIn: SignIn;
}

const stranger = new Api();

/** Rejects only when the server cannot answer just now. */
export async function admit(link: Link): Promise<Admission> {
  await refreshSignIns();
  let { layout } = link;
  let notice: string | undefined;
  let signIn: SignIn | undefined;

  if (link.token) {
    signIn = await signInWith(link.token);
    if (!signIn) notice = t("entry-unknown-token");
  } else if (link.device) {
    const identity = await orRefusal(stranger.call("POST /devices/preview", { body: { secret: link.device } }));
    if (identity instanceof Refusal) notice = identity.message;
    else {
      signIn = signIns.value.find((known) => isSameMember(known, identity));
      if (!signIn) return { to: "sign-in", secret: link.device, identity, layout };
    }
  }
  layout = signIn?.layout ?? layout;

  if (link.invite) {
    const body = { secret: link.invite };
    const preview = await orRefusal(stranger.call("POST /invitations/preview", { body }));
    if (preview instanceof Refusal) notice = preview.message;
    else {
      layout = preview.layout;
      signIn = (await openAsMember(layout))?.signIn;
      if (!signIn) return { to: "invitation", secret: link.invite, preview };
      // A member stays the same member. Whether the invitation raises their role is for the server to say.
      if (!may(signIn.member, preview.role))
        await unlessRefused(new Api(signIn.token).call("POST /me/invitation", { body }));
    }
  }
  if (layout === undefined) return { to: "lobby", notice };

  const known = await openAsMember(layout, signIn && [signIn]);
  if (known) return { to: "layout", ...known };
  if (notice) return { to: "lobby", notice };
  const summary = await orRefusal(stranger.call("GET /layouts/{id}", { id: layout }));
  if (!(summary instanceof Refusal)) return { to: "layout", summary };
  if (summary.problem.code === "banned") return { to: "lobby", notice: summary.message };
  return { to: "lobby", notice: t(founders().length > 0 ? "refusal-unknown_layout" : "entry-members-only") };
}

/** The sign-ins that may create layouts: the administrator's first, then clubs'. */
export function founders(): SignIn[] {
  return signIns.value.filter(({ layout }) => !layout).sort((one, other) => Number(!!one.club) - Number(!!other.club));
}

/** Makes that sign-in the one by which this browser opens a layout. */
export function prefer({ summary, signIn }: KnownLayout): void {
  remember(`member.${summary.id}`, signIn.member.id);
}

/** Every layout that this browser can open, once for each member that it can open it as. */
export async function knownLayouts(): Promise<KnownLayout[]> {
  const listOf = async (signIn: SignIn) => {
    const layouts = await unlessRefused(new Api(signIn.token).call("GET /layouts"));
    return layouts?.map((summary) => ({ summary, signIn })) ?? [];
  };
  return (await Promise.all(signIns.value.map(listOf))).flat();
}

/** Of several sign-ins, the one that was chosen, or else the strongest, or else the oldest. */
async function openAsMember(id: string, candidates = signIns.value): Promise<KnownLayout | undefined> {
  const chosen = recall(`member.${id}`);
  const rank = ({ member, layout }: SignIn) =>
    member.id === chosen ? 2 * ROLES.length : ROLES.indexOf(member.role) + Number(!layout);
  const fitting = candidates.filter(({ layout }) => !layout || layout === id);
  for (const signIn of fitting.sort((one, other) => rank(other) - rank(one))) {
    const summary = await unlessRefused(new Api(signIn.token).call("GET /layouts/{id}", { id }));
    if (summary) return { summary, signIn };
  }
  return undefined;
}
