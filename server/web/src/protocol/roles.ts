// Roles, for deciding what to offer. The server decides what is allowed.

import type { Member, Role } from ".";

/** Each may do all that those before it may. */
export const ROLES: readonly Role[] = ["viewer", "driver", "dispatcher", "builder", "owner"];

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
