// One vehicle's mark, number, car type, load and destination.

import { useSignal } from "@preact/signals";
import { carTypeName, fullSpotName } from "../../../model/words/operations";
import type { VehicleRecord } from "../../../protocol";
import { t } from "../../../text/messages";
import { Select, TextField } from "../../../ui/fields";
import { Form } from "../../../ui/form";
import { Panel, useClose } from "../../../ui/panels";
import { useLayout } from "../../context";
import { byName, knownCarTypes, knownLoads } from "../choices";

export function VehicleForm({ record, name, onSaved }: { record: VehicleRecord; name: string; onSaved(): void }) {
  const [{ session, railway }, close] = [useLayout(), useClose()];
  const [mark, number] = [useSignal(record.mark ?? ""), useSignal(record.number ?? "")];
  const [type, load] = [useSignal(carTypeName(record.carType ?? "")), useSignal(record.load ?? "")];
  const to = useSignal(record.to ?? "");
  const types = knownCarTypes(railway);
  const served = [...railway.spots.values()].filter(({ id, location }) => location || id === record.to);
  const spots = byName(served.map(({ id }) => ({ id, name: fullSpotName(railway, id) })));
  const save = async () => {
    // Only what was changed is sent, since a session may have loaded or billed the car meanwhile.
    const changed = (text: string, old: string | null | undefined) =>
      text.trim() === (old ?? "") ? undefined : text.trim();
    const typed = changed(type.value, carTypeName(record.carType ?? ""));
    const change = {
      id: record.id,
      mark: changed(mark.value, record.mark),
      number: changed(number.value, record.number),
      carType: types.find((it) => carTypeName(it) === typed) ?? typed,
      load: changed(load.value, record.load),
      to: changed(to.value, record.to),
    };
    if (!(await session.order({ type: "setVehicles", vehicles: [change] }))) return;
    onSaved();
    close();
  };
  return (
    <Panel title={t("change-it", { name })}>
      <Form verb={t("save")} action={save}>
        <div class="inline">
          <TextField label={t("field-mark")} value={mark} />
          <TextField label={t("field-number")} value={number} />
        </div>
        {!record.powered && (
          <>
            <div class="inline">
              <TextField label={t("column-type")} value={type} list="car-types" />
              <TextField label={t("column-load")} value={load} list="loads" placeholder={t("load-empty")} />
            </div>
            <Select
              label={t("column-to")}
              value={to}
              choices={[["", t("waybill-none")], ...spots.map(({ id, name }) => [id, name] as const)]}
            />
          </>
        )}
      </Form>
      <Suggestions id="car-types" words={types.map(carTypeName)} />
      <Suggestions id="loads" words={knownLoads(railway)} />
    </Panel>
  );
}

function Suggestions({ id, words }: { id: string; words: string[] }) {
  return (
    <datalist id={id}>
      {words.map((word) => (
        <option key={word} value={word} />
      ))}
    </datalist>
  );
}
