// A dispatcher names the towns, yards and staging that spots are in.

import { useSignal } from "@preact/signals";
import { freeId } from "../../../model/ids";
import type { Location } from "../../../protocol";
import { t } from "../../../text/messages";
import { IconButton } from "../../../ui/buttons";
import { TextField } from "../../../ui/fields";
import { Form } from "../../../ui/form";
import { Hint, List, Row } from "../../../ui/lists";
import { openPanel, Panel } from "../../../ui/panels";
import { NamePanel } from "../../../ui/questions";
import { useLayout } from "../../context";
import { byName } from "../choices";

export function Locations() {
  const [{ session, railway }, name] = [useLayout(), useSignal("")];
  const { locations } = railway.operations;
  const set = (id: string, name: string) => session.order({ type: "setLocation", location: { id, name } });
  const add = async () => {
    if (await set(freeId(name.value, [...locations.keys()]), name.value.trim())) name.value = "";
  };
  const rename = ({ id, name }: Location) =>
    openPanel(<NamePanel title={t("rename-it", { name })} name={name} required give={(name) => set(id, name)} />);
  const spotsIn = (id: string) => [...railway.spots.values()].filter(({ location }) => location === id).length;
  return (
    <Panel title={t("locations")}>
      <Hint>{t("location-help")}</Hint>
      <Form verb={t("add")} inline action={add}>
        <TextField label={t("field-name")} value={name} required />
      </Form>
      <List items={byName(locations.values())}>
        {({ id, name }) => (
          <Row key={id} name={name} remark={t("count-spots", { count: spotsIn(id) })}>
            <IconButton
              icon="rename"
              label={t("rename-it", { name })}
              caption={false}
              onPress={() => rename({ id, name })}
            />
            <IconButton
              icon="bin"
              label={t("remove-it", { name })}
              caption={false}
              onPress={() => session.order({ type: "removeLocation", location: id })}
            />
          </Row>
        )}
      </List>
    </Panel>
  );
}
