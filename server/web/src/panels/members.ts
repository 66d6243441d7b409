// An owner's dialog: the members, what each may do, and who is kept out.

import type { Go } from "../network/link";
import type { Session } from "../network/session";
import type { Ban, Member, Role } from "../protocol";
import type { Railway } from "../state/railway";
import { may, ROLE_PURPOSES, ROLES } from "../state/roles";
import { capitalized, markedName, memberMark, trainName, when } from "../state/words";
import { confirmThen, form, keepShowing, openDialog, section } from "./dialog";
import { box, button, el, field, fill, hint, row, select } from "./dom";
import { sharedLink } from "./share";
import { attempt } from "./toasts";

type Refresh = () => Promise<void>;

export function roleChooser(chosen: Role) {
  return select<Role>(
    ROLES.map((role) => [role, `${capitalized(role)}: ${ROLE_PURPOSES[role]}`] as const),
    chosen,
  );
}

export function openMembers(session: Session, go: Go): void {
  const { api, layout, railway } = session;
  const [members, bans] = [el("ul", { className: "or-none" }), el("ul", { className: "or-none" })];
  const memberRow = (member: Member) => {
    const manage = button("Manage", () => openMember(session, member, go, refresh));
    manage.ariaLabel = `Manage ${member.name} ${memberMark(member.id)}`;
    return row(member.name, particulars(railway, member), manage);
  };
  const banRow = ({ member, name, reason, time }: Ban) => {
    const lift = button("Lift", () => attempt(() => api.liftBan(layout, member).then(refresh)));
    return row(name, [memberMark(member), reason, when(time)].filter(Boolean).join(" · "), lift);
  };
  const refresh = async () => {
    const [joined, banned] = await Promise.all([api.members(layout), api.bans(layout)]);
    fill(members, ...joined.map(memberRow));
    fill(bans, ...banned.map(banRow));
  };
  const adding = el("details", {}, el("summary", {}, "Add one directly"), memberForm(session, refresh));
  const dialog = openDialog("Members", box("stack", members, adding), section("Banned", bans));
  keepShowing(dialog, railway, ["memberArrived", "memberLeft", "memberChanged", "driverChanged"], () => {
    if (may(railway.me, "owner")) void attempt(refresh);
  });
}

/** What tells apart members whose names look alike. */
function particulars({ present, trains, me }: Railway, { id, role }: Member): string {
  const driven = [...trains.values()].filter(({ driver }) => driver === id).map(trainName);
  const whereabouts = id === me?.id ? "you" : present.has(id) ? "here now" : "away";
  return [memberMark(id), role, whereabouts, driven.length > 0 && `driving ${driven.join(", ")}`]
    .filter(Boolean)
    .join(" · ");
}

/** The page carries on with the new token. */
export function askToRenewOwnToken(session: Session, go: Go): void {
  const renew = () =>
    session.renewToken((token) => {
      go({ layout: session.layout, token });
      showToken(session, "Your new link", token);
    });
  confirmThen("Replace", "Your old token and links stop working, also on your other devices.", renew);
}

function showToken({ summary }: Session, title: string, token: string): void {
  const link = `${summary.link}&${new URLSearchParams({ token })}`;
  openDialog(title, sharedLink(link), hint("This link holds the member's own token. It is shown only once."));
}

function memberForm(session: Session, refresh: Refresh): HTMLElement {
  const name = el("input", { required: true, maxLength: 60 });
  const role = roleChooser("driver");
  const add = async () => {
    const { token } = await session.api.addMember(session.layout, name.value, role.value());
    showToken(session, name.value, token);
    await refresh();
  };
  return form("Add member", add, field("Name", name), field("Member's role", role.element));
}

function openMember(session: Session, member: Member, go: Go, refresh: Refresh): void {
  const { api, layout, railway } = session;
  const finish = async (request: Promise<unknown>) => {
    await request;
    // It has been closed already if an owner has given up their own role, and may then list nobody.
    if (!dialog.open) return;
    dialog.close();
    await refresh();
  };
  const name = el("input", { required: true, maxLength: 60, value: member.name });
  const role = roleChooser(member.role);
  const save = () => finish(api.changeMember(layout, member.id, { name: name.value, role: role.value() }));

  const renew = async () => showToken(session, member.name, (await api.renewToken(layout, member.id)).token);
  const askToRenew = () =>
    member.id === railway.me?.id
      ? askToRenewOwnToken(session, go)
      : confirmThen("Replace", `${markedName(member)} is shut out until you give them the new link.`, renew);
  const remove = () => finish(api.removeMember(layout, member.id));
  const askToRemove = () =>
    confirmThen("Remove", `${markedName(member)} can come back by any invitation that is still open.`, remove);
  const ban = button("Ban", () => openBan(session, member, finish), "warning");

  const dialog = openDialog(
    member.name,
    hint(particulars(railway, member)),
    form("Save", save, field("Name", name), field("Role", role.element)),
    box("choices", button("New token", askToRenew), button("Remove", askToRemove), member.id !== railway.me?.id && ban),
  );
}

function openBan(
  { api, layout, railway }: Session,
  member: Member,
  then: (request: Promise<unknown>) => Promise<void>,
) {
  const reason = el("input", { maxLength: 200 });
  const keep = el("input", { type: "checkbox", role: "switch" });
  const ban = async () => {
    await then(api.ban(layout, { member: member.id, reason: reason.value || undefined, keepInvitation: keep.checked }));
    dialog.close();
  };
  const asking = form(
    "Ban",
    ban,
    hint(particulars(railway, member)),
    hint("They are removed, and nobody can join or watch from their addresses."),
    field("Reason, for the owners", reason),
    el("label", { className: "toggle" }, el("span", {}, "Keep their invitation open for others"), keep),
  );
  asking.className = "drastic";
  const dialog = openDialog(`Ban ${markedName(member)}?`, asking);
}
