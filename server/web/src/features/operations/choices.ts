// What the forms of the railway's business offer to choose from.

import type { Railway } from "../../model/railway/railway";
import { bodyOf } from "../../model/railway/vehicles";
import { SPOT_KINDS } from "../../model/words/names";
import type { Location, SpotKind } from "../../protocol";
import { dotted, t } from "../../text/messages";
import type { Choices } from "../../ui/fields";

export function byName<Item extends { name: string }>(items: Iterable<Item>): Item[] {
  return [...items].sort((one, other) => one.name.localeCompare(other.name, undefined, { numeric: true }));
}

export function kindChoices(): Choices<SpotKind> {
  return SPOT_KINDS.map((kind) => [kind, dotted(t(`spot-${kind}`), t(`spot-${kind}-takes`))]);
}

export function locationChoices(locations: Iterable<Location>): Choices<string | undefined> {
  return [[undefined, t("location-none")], ...byName(locations).map(({ id, name }) => [id, name] as const)];
}

const wagonsOf = ({ trains }: Railway) =>
  [...trains.values()].flatMap(({ vehicles }) => vehicles).filter(({ powered }) => !powered);

export function knownCarTypes(railway: Railway): string[] {
  const takers = [...railway.spots.values(), ...railway.operations.services.values()];
  const own = wagonsOf(railway).map((wagon) => wagon.carType ?? bodyOf(wagon));
  return [...new Set([...own, ...takers.flatMap(({ accepts = [] }) => accepts)])];
}

export function knownLoads(railway: Railway): string[] {
  const traded = [...railway.spots.values()].flatMap(({ receives = [], ships = [] }) => [...receives, ...ships]);
  return [...new Set([...wagonsOf(railway).flatMap(({ load }) => load ?? []), ...traded])];
}
