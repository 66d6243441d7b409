// An owner's dialog for letting people in: invitations, watching without one, and the members so far.

import type { Session } from "../network/session";
import type { Invitation, Member, Role } from "../protocol";
import { ROLE_PURPOSES, ROLES } from "../state/roles";
import { capitalized } from "../state/words";
import { confirmThen, form, openDialog, section } from "./dialog";
import { box, button, el, field, fill, hint, row, select, toggle } from "./dom";
import { sharedLink } from "./share";
import { attempt } from "./toasts";

const HOUR = 3600;
const DAY = 24 * HOUR;
const LIFETIMES = [
  [HOUR, "An hour"],
  [DAY, "A day"],
  [7 * DAY, "A week"],
  [30 * DAY, "A month"],
  [365 * DAY, "A year"],
] as const;

export function openInvitations(session: Session): void {
  const { api, layout } = session;
  const [invitations, members] = [el("ul", { className: "or-none" }), el("ul", { className: "or-none" })];
  const refresh = async () => {
    const [open, joined] = await Promise.all([api.invitations(layout), api.members(layout)]);
    fill(invitations, ...open.map((invitation) => invitationRow(session, invitation, refresh)));
    fill(members, ...joined.map((member) => memberRow(session, member, refresh)));
  };
  openDialog(
    "Invite",
    invitationForm(session, refresh),
    section("Open invitations", invitations),
    section("Members", members, el("details", {}, el("summary", {}, "Add one directly"), memberForm(session, refresh))),
    section("Visitors", openness(session)),
  );
  void attempt(refresh);
}

function roleChooser() {
  const choices = ROLES.map((role) => [role, `${capitalized(role)}: ${ROLE_PURPOSES[role]}`] as const);
  return select<Role>(choices, "driver");
}

function invitationForm({ api, layout }: Session, refresh: () => Promise<void>): HTMLElement {
  const role = roleChooser();
  const lifetime = select<number>(LIFETIMES, 7 * DAY);
  const invite = async () => {
    const { link, expires } = await api.invite(layout, role.value(), lifetime.value());
    const terms = `Anybody with this link can join until ${when(expires)}. It is shown only once.`;
    openDialog(`Join as ${role.value()}`, sharedLink(link), hint(terms));
    await refresh();
  };
  return form("Make a link", invite, field("Role", role.element), field("Good for", lifetime.element));
}

function memberForm({ api, layout, summary }: Session, refresh: () => Promise<void>): HTMLElement {
  const name = el("input", { required: true, maxLength: 60 });
  const role = roleChooser();
  const add = async () => {
    const { token } = await api.addMember(layout, name.value, role.value());
    const link = `${summary.link}&${new URLSearchParams({ token })}`;
    openDialog(name.value, sharedLink(link), hint("This link holds the member's own token. It is shown only once."));
    await refresh();
  };
  return form("Add member", add, field("Name", name), field("Member's role", role.element));
}

function invitationRow(session: Session, { id, role, expires }: Invitation, refresh: () => Promise<void>) {
  const revoke = () => attempt(() => session.api.revoke(session.layout, id).then(refresh));
  return row(capitalized(role), `until ${when(expires)}`, button("Revoke", revoke));
}

function memberRow(session: Session, { id, name, role }: Member, refresh: () => Promise<void>) {
  const remove = () => session.api.removeMember(session.layout, id).then(refresh);
  const ask = () =>
    confirmThen("Remove", `${name} can come back by any invitation that is still open, until you revoke it.`, remove);
  return row(name, role, button("Remove", ask));
}

function openness({ api, layout }: Session): HTMLElement {
  const holder = box("stack");
  const show = async () => {
    const { open, link } = await api.summary(layout);
    const change = (input: HTMLInputElement) => attempt(() => api.setOpen(layout, input.checked).finally(show));
    const share = button("Show the link for watching", () => openDialog("Come and watch", sharedLink(link)));
    fill(holder, toggle("Anybody may watch, with no invitation", open, change), open && share);
  };
  void attempt(show);
  return holder;
}

function when(unixSeconds: number): string {
  return new Date(unixSeconds * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
