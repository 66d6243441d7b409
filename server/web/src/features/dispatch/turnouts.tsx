// Every switch as a list: for those who cannot point at a lever, and for dispatchers to name and lock them.

import { stateName, turnoutName } from "../../model/words/names";
import { positionOnTrack } from "../../model/words/places";
import type { Switch } from "../../protocol";
import { may } from "../../protocol/roles";
import { locale } from "../../text/language";
import { dotted, t } from "../../text/messages";
import { IconButton } from "../../ui/buttons";
import { bound, Select } from "../../ui/fields";
import { useRender } from "../../ui/hooks";
import { List } from "../../ui/lists";
import { openPanel, Panel } from "../../ui/panels";
import { NamePanel } from "../../ui/questions";
import { useLayout } from "../context";

export function Turnouts() {
  const { railway } = useLayout();
  const order = new Intl.Collator(locale.value, { numeric: true });
  const named = railway.track?.switches.map((device) => ({ device, name: turnoutName(railway, device.objId) }));
  return (
    <Panel title={t("turnouts")}>
      <List items={named?.sort((one, other) => order.compare(one.name, other.name))} none={t("no-turnouts")}>
        {({ device, name }) => <TurnoutLine key={device.objId} device={device} name={name} />}
      </List>
    </Panel>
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
