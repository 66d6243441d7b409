// What a spot is called, where it is, and what it takes and ships.

import { useSignal } from "@preact/signals";
import { carTypeName } from "../../../model/words/operations";
import type { Spot } from "../../../protocol";
import { t } from "../../../text/messages";
import { NumberField, Select, TextField } from "../../../ui/fields";
import { Form } from "../../../ui/form";
import { Hint } from "../../../ui/lists";
import { Panel, useClose } from "../../../ui/panels";
import { WordsField } from "../../../ui/words-field";
import { useLayout } from "../../context";
import { kindChoices, knownCarTypes, knownLoads, locationChoices } from "../choices";

export function SpotForm({ spot }: { spot: Spot }) {
  const [{ session, railway }, close] = [useLayout(), useClose()];
  const [name, kind] = [useSignal(spot.name), useSignal(spot.kind ?? "industry")];
  const [location, rate] = [useSignal(spot.location ?? undefined), useSignal(spot.rate ?? undefined)];
  const accepts = useSignal(spot.accepts ?? []);
  const [receives, ships] = [useSignal(spot.receives ?? []), useSignal(spot.ships ?? [])];
  const isIndustry = kind.value === "industry";
  const save = async () => {
    // Its track may have changed while the form was open.
    const { id, edges } = railway.spots.get(spot.id) ?? spot;
    const trade = isIndustry && { receives: receives.value, ships: ships.value, rate: rate.value };
    const fields = { name: name.value.trim(), kind: kind.value, location: location.value, accepts: accepts.value };
    if (await session.order({ type: "setSpot", spot: { id, edges, ...fields, ...trade } })) close();
  };
  const loads = knownLoads(railway);
  return (
    <Panel title={t("change-it", { name: spot.name })}>
      <Form verb={t("save")} action={save}>
        <TextField label={t("field-name")} value={name} required />
        <Select label={t("kind")} value={kind} choices={kindChoices()} />
        <Select
          label={t("location")}
          value={location}
          choices={locationChoices(railway.operations.locations.values())}
        />
        {!location.value && <Hint>{t("spot-needs-location")}</Hint>}
        <WordsField
          label={t("car-types")}
          value={accepts}
          known={knownCarTypes(railway)}
          none={t("any")}
          nameOf={carTypeName}
        />
        {isIndustry && (
          <>
            <WordsField
              label={t("spot-receives")}
              value={receives}
              known={loads}
              none={t(ships.value.length > 0 ? "nothing" : "any")}
            />
            <WordsField
              label={t("spot-ships")}
              value={ships}
              known={loads}
              none={t(receives.value.length > 0 ? "nothing" : "any")}
            />
            <NumberField label={t("spot-rate")} value={rate} least={0} most={100} placeholder={t("spot-rate-usual")} />
          </>
        )}
      </Form>
    </Panel>
  );
}
