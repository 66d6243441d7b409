// A dispatcher names tracks as places for wagons.

import { useSignal } from "@preact/signals";
import { freeId } from "../../../model/ids";
import { spotKindName } from "../../../model/words/names";
import type { Spot, SpotKind } from "../../../protocol";
import { dotted, t } from "../../../text/messages";
import { IconButton } from "../../../ui/buttons";
import { Select, TextField } from "../../../ui/fields";
import { Form } from "../../../ui/form";
import { Hint, List, Row, Section } from "../../../ui/lists";
import { openPanel, Panel } from "../../../ui/panels";
import { confirmThen } from "../../../ui/questions";
import { useLayout } from "../../context";
import { byName, kindChoices, locationChoices } from "../choices";
import { SpotForm } from "./spot-form";

export function Spots() {
  const { session, railway, pointer } = useLayout();
  const [name, kind] = [useSignal(""), useSignal<SpotKind>("industry")];
  const [{ locations }, location] = [railway.operations, useSignal<string>()];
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
      location: location.value,
      edges: [],
    });
    name.value = "";
  };
  const remove = ({ id, name }: Spot) =>
    confirmThen(t("remove"), t("spot-remove-warning", { name }), () => session.order({ type: "removeSpot", spot: id }));
  return (
    <Panel title={t("spots")}>
      <Form verb={t("spot-point")} action={make}>
        <Hint>{t("spot-help")}</Hint>
        <TextField label={t("field-name")} value={name} required />
        <Select label={t("kind")} value={kind} choices={kindChoices()} />
        {locations.size > 0 && (
          <Select label={t("location")} value={location} choices={locationChoices(locations.values())} />
        )}
      </Form>
      <Section title={t("on-this-layout")}>
        <List items={byName(railway.spots.values())}>
          {(spot) => (
            <Row
              key={spot.id}
              name={spot.name}
              remark={dotted(spotKindName(spot), locations.get(spot.location ?? "")?.name)}
            >
              <IconButton
                icon="plus"
                label={t("spot-extend", { name: spot.name })}
                caption={false}
                onPress={() => pointOut(spot)}
              />
              <IconButton
                icon="rename"
                label={t("change-it", { name: spot.name })}
                caption={false}
                onPress={() => openPanel(<SpotForm spot={spot} />)}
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
