// What the history says of an entry. It is made from the action, since the server's own words are English and have ids.

import type { Member } from "../../protocol";
import { isMessage, t } from "../../text/messages";
import type { Railway } from "../railway/railway";
import { obstacleName } from "./names";
import { nearName, positionOnTrack } from "./places";

/** The fields of the actions that are named. An action that was too long to store has only its type. */
interface Action {
  type?: string;
  train?: string | Named;
  car?: string | Named;
  switch?: string;
  piece?: unknown;
  node?: string;
  edge?: string;
  spot?: string | Named;
  location?: string | Named;
  service?: string | Named;
  job?: string;
  on?: boolean;
  stock?: string | Named;
  name?: string | null;
  locked?: boolean;
  open?: boolean;
  member?: string | Member;
  before?: Member;
  ban?: Named;
  point?: Named;
  invitation?: unknown;
}

type Named = { id?: string; name?: string };

const nameIn = (thing: string | Named | undefined) => (typeof thing === "object" ? thing.name : undefined);
const idOf = (thing: string | Named | undefined) => (typeof thing === "object" ? thing.id : thing);

/** Things are called what they are called now, and one that has gone is "a train" or the like. */
export function historyText(railway: Railway, action: Action): string {
  const { train, car, spot, member, location, service } = action;
  const { operations } = railway;
  const onTrack = action.node ?? action.edge ?? (typeof action.piece === "string" ? action.piece : undefined);
  const position = onTrack ? positionOnTrack(railway, onTrack) : undefined;
  const id = `did-${variantOf(action)}`;
  return t(isMessage(id) ? id : "did-other", {
    train: nameIn(train) ?? obstacleName(railway, idOf(train)) ?? t("gone-train"),
    car: nameIn(car) ?? obstacleName(railway, idOf(car)) ?? t("gone-car"),
    turnout: obstacleName(railway, action.switch) ?? t("gone-turnout"),
    spot: nameIn(spot) ?? railway.spots.get(idOf(spot) ?? "")?.name ?? t("gone-spot"),
    location: nameIn(location) ?? operations.locations.get(idOf(location) ?? "")?.name ?? t("gone-location"),
    service: nameIn(service) ?? operations.services.get(idOf(service) ?? action.job ?? "")?.name ?? t("gone-service"),
    place: position ? nearName(railway, position) : "",
    name: action.name ?? nameIn(member) ?? nameIn(action.ban ?? action.point ?? action.stock) ?? "…",
    before: action.before?.name ?? "…",
    role: typeof member === "object" ? t(`role-${member.role}`) : "…",
  }).replace(/ {2,}| $/g, (spaces) => (spaces === " " ? "" : " "));
}

function variantOf({ type, locked, open, on, name, member, before, invitation, point }: Action): string | undefined {
  if (type === "lockSwitch" && locked === false) return "unlockSwitch";
  if (type === "setRobots" && on === false) return "stopRobots";
  if (type === "setOpen" && open === false) return "setClosed";
  if (type === "namePiece" && !name) return "unnamePiece";
  if (type === "restore" && !point) return "restoreUnnamed";
  if (type === "addMember" && invitation) return "join";
  if (type === "changeMember" && nameIn(member) !== before?.name) return "renameMember";
  return type;
}
