// What is said of a member beside their name.

import type { Railway } from "../../model/railway/railway";
import { carName, memberMark, trainName } from "../../model/words/names";
import type { Member, Role } from "../../protocol";
import { may, ROLES } from "../../protocol/roles";
import { dotted, t } from "../../text/messages";
import { formatList } from "../../text/units";
import type { Choices } from "../../ui/fields";

/** For owners it has what tells apart members whose names look alike. */
export function particulars(railway: Railway, { id, role }: Member): string {
  const isTheirs = ({ driver }: { driver?: string | null }) => driver === id;
  const driven = [
    ...[...railway.trains.values()].filter(isTheirs).map((train) => trainName(railway, train)),
    ...[...railway.traffic.cars.values()].filter(isTheirs).map(carName),
  ];
  return dotted(
    may(railway.me, "owner") && /^[\da-f]+$/.test(id) && memberMark(id),
    t(`role-${role}`),
    id === railway.me?.id ? t("you") : !railway.present.has(id) && t("away"),
    driven.length > 0 && t("driving-these", { names: formatList(driven) }),
  );
}

export function roleChoices(): Choices<Role> {
  return ROLES.map((role) => [role, t(`role-${role}-may`)]);
}
