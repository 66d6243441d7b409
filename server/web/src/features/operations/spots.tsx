// A dispatcher names tracks as places for wagons.

import { useSignal } from "@preact/signals";
import { freeId } from "../../model/ids";
import { spotKindName } from "../../model/words/names";
import type { Spot, SpotKind } from "../../protocol";
import { dotted, t } from "../../text/messages";
import { IconButton } from "../../ui/buttons";
import { Select, TextField } from "../../ui/fields";
import { Form } from "../../ui/form";
import { Hint, List, Row, Section } from "../../ui/lists";
import { openPanel, Panel } from "../../ui/panels";
import { confirmThen, NamePanel } from "../../ui/questions";
import { useLayout } from "../context";

const KINDS = ["industry", "yard", "platform"] as const;

export function Spots() {
  const { session, railway, pointer } = useLayout();
  const [name, kind] = [useSignal(""), useSignal<SpotKind>("industry")];
  const pointOut = (spot: Spot) => {
    const add = (edge: string) =>
      session.order({ type: "setSpot", spot: { ...spot, edges: [...new Set([...spot.edges, edge])] }, spread: true });
    pointer.hold({
      prompt: t("prompt-spot", { name: spot.name }),
      find(aim) {
        const place = aim.track();
        return place && { position: place.position, use: () => add(place.edge) };
      },
    });
  };
  const make = () => {
    pointOut({
      id: freeId(name.value, [...railway.spots.keys()]),
      name: name.value.trim(),
      kind: kind.value,
      edges: [],
    });
    name.value = "";
  };
  const rename = ({ id, name }: Spot) => {
    const give = async (name: string) => {
      // Its track may have changed while the name was typed.
      const spot = railway.spots.get(id);
      return !spot || session.order({ type: "setSpot", spot: { ...spot, name } });
    };
    openPanel(<NamePanel title={t("rename-it", { name })} name={name} required give={give} />);
  };
  const remove = ({ id, name }: Spot) =>
    confirmThen(t("remove"), t("spot-remove-warning", { name }), () => session.order({ type: "removeSpot", spot: id }));
  return (
    <Panel title={t("spots")}>
      <Form verb={t("spot-point")} action={make}>
        <Hint>{t("spot-help")}</Hint>
        <TextField label={t("field-name")} value={name} required />
        <Select
          label={t("kind")}
          value={kind}
          choices={KINDS.map((it) => [it, dotted(t(`spot-${it}`), t(`spot-${it}-takes`))])}
        />
      </Form>
      <Section title={t("on-this-layout")}>
        <List items={[...railway.spots.values()]}>
          {(spot) => (
            <Row key={spot.id} name={spot.name} remark={spotKindName(spot)}>
              <IconButton
                icon="plus"
                label={t("spot-extend", { name: spot.name })}
                caption={false}
                onPress={() => pointOut(spot)}
              />
              <IconButton
                icon="rename"
                label={t("rename-it", { name: spot.name })}
                caption={false}
                onPress={() => rename(spot)}
              />
              <IconButton
                icon="bin"
                label={t("remove-it", { name: spot.name })}
                caption={false}
                onPress={() => remove(spot)}
              />
            </Row>
          )}
        </List>
      </Section>
    </Panel>
  );
}
