// Roles, for deciding what to offer. The server decides what is allowed.

import type { Member, Role } from "../protocol";

/** Each may do all that those before it may. */
export const ROLES: readonly Role[] = ["viewer", "driver", "dispatcher", "builder", "owner"];

export const ROLE_PURPOSES: Record<Role, string> = {
  viewer: "watches and chats",
  driver: "drives trains",
  dispatcher: "also runs the session",
  builder: "also lays track",
  owner: "may do everything",
};

export function may(member: Member | undefined, least: Role): boolean {
  return member !== undefined && ROLES.indexOf(member.role) >= ROLES.indexOf(least);
}

export function isAdministrator(member: Member | undefined): boolean {
  return member?.id === "admin";
}

/** Everybody who watches an open layout without a token is this one member. */
export function isVisitor(member: Member | undefined): boolean {
  return member?.id === "visitor";
}
