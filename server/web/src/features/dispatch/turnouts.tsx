// Every switch, by place: for those who cannot point at a lever, and for dispatchers to name and lock them.

import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Railway } from "../../model/railway/railway";
import { nearestPlaceName } from "../../model/words/landmarks";
import { stateName, turnoutName } from "../../model/words/names";
import { positionOnTrack } from "../../model/words/places";
import type { Switch } from "../../protocol";
import { may } from "../../protocol/roles";
import { locale } from "../../text/language";
import { dotted, t } from "../../text/messages";
import { matching } from "../../text/search";
import { IconButton } from "../../ui/buttons";
import { bound, Select, TextField } from "../../ui/fields";
import { useRender } from "../../ui/hooks";
import { Folded, List, Section } from "../../ui/lists";
import { openPanel, Panel } from "../../ui/panels";
import { NamePanel } from "../../ui/questions";
import { useChangeCount, useLayout } from "../context";

/** More turnouts than this are folded away under their places, and can be searched. */
const AT_A_GLANCE = 12;

export function Turnouts() {
  const [{ railway }, search] = [useLayout(), useSignal("")];
  const changes = useChangeCount("spotChanged", "spotRemoved", "locationChanged", "locationRemoved", "pieceNamed");
  const all = useMemo(() => namedTurnouts(railway), [railway.track, changes, locale.value]);
  const matches = matching(search.value);
  const found = all?.filter(({ name, place }) => matches(`${name} ${place ?? ""}`));
  const list = (items: typeof all) => (
    <List items={items} none={t(search.value ? "search-nothing" : "no-turnouts")}>
      {({ device, name }) => <TurnoutLine key={device.objId} device={device} name={name} />}
    </List>
  );
  const places = [...new Set(found?.map(({ place }) => place))];
  const Group = (found?.length ?? 0) > AT_A_GLANCE && places.length > 1 ? Folded : Section;
  return (
    <Panel title={t("turnouts")}>
      {all && all.length > AT_A_GLANCE && <TextField type="search" label={t("turnouts-search")} value={search} />}
      {places.some(Boolean)
        ? places.map((place) => (
            <Group key={place} title={place ?? t("turnouts-elsewhere")}>
              {list(found?.filter((it) => it.place === place))}
            </Group>
          ))
        : list(found)}
    </Panel>
  );
}

/** By place, with those that have none last, and then by name. */
function namedTurnouts(railway: Railway) {
  const { compare } = new Intl.Collator(locale.value, { numeric: true });
  const named = railway.track?.switches.map((device) => ({
    device,
    name: turnoutName(railway, device.objId),
    place: nearestPlaceName(railway, device.openEdges[0]?.[0] ?? ""),
  }));
  return named?.sort(
    (one, other) =>
      Number(!one.place) - Number(!other.place) ||
      compare(one.place ?? "", other.place ?? "") ||
      compare(one.name, other.name),
  );
}

function TurnoutLine({ device: { objId, piece, states }, name }: { device: Switch; name: string }) {
  const [{ session, railway, stage }, render] = [useLayout(), useRender()];
  const locked = railway.locked.has(objId);
  const set = (state: number) => session.order({ type: "setSwitch", switch: objId, state }).then(render);
  const give = (name: string) => session.order({ type: "namePiece", piece, name: name || null });
  const rename = () =>
    openPanel(<NamePanel title={t("rename-it", { name })} name={railway.pieceNames.get(piece)} give={give} />);
  return (
    <li class="inline">
      <Select
        label={locked ? dotted(name, t("locked")) : name}
        value={bound(railway.switches.get(objId) ?? 0, set)}
        choices={Array.from({ length: states }, (_, state) => [state, stateName(railway, objId, state)])}
        disabled={locked || !may(railway.me, "driver")}
      />
      <IconButton
        icon="search"
        label={t("show-where", { name })}
        caption={false}
        onPress={() => stage.pointOut(positionOnTrack(railway, objId), name)}
      />
      {may(railway.me, "dispatcher") && (
        <>
          <IconButton
            icon="lock"
            label={t("lock-it", { name })}
            caption={false}
            aria-pressed={locked}
            onPress={() => session.order({ type: "lockSwitch", switch: objId, locked: !locked })}
          />
          <IconButton icon="rename" label={t("rename-it", { name })} caption={false} onPress={rename} />
        </>
      )}
    </li>
  );
}
