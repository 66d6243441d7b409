// The locations, spots and services of a proposal, each to keep, change or leave out.

import { useSignal } from "@preact/signals";
import { type Amendment, type Amendments, type Part, renamed, withAmendment } from "../../../model/operations/amend";
import { spotKindName } from "../../../model/words/names";
import { positionOfSpot } from "../../../model/words/places";
import type { Location, Setup, Spot } from "../../../protocol";
import { t } from "../../../text/messages";
import { IconButton } from "../../../ui/buttons";
import { type Bound, Select, TextField } from "../../../ui/fields";
import { Form } from "../../../ui/form";
import { About, Hint, List, Section } from "../../../ui/lists";
import { openPanel, Panel, useClose } from "../../../ui/panels";
import { NamePanel } from "../../../ui/questions";
import { useLayout } from "../../context";
import { kindChoices, locationChoices } from "../choices";
import "./setup.css";

interface ProposedProps {
  proposed: Setup;
  /** What is left of it. */
  kept: Required<Setup>;
  amendments: Bound<Amendments>;
}

export function Proposed({ proposed, kept, amendments }: ProposedProps) {
  const { railway, stage } = useLayout();
  const all = renamed(proposed, amendments.value);
  const locations = new Map([...railway.operations.locations, ...all.locations.map((it) => [it.id, it] as const)]);
  const amend = (part: Part, id: string, change: Amendment) => {
    amendments.value = withAmendment(amendments.value, part, id, change);
  };
  const rename = (part: Part, { id, name }: Location) => {
    const give = async (name: string) => {
      amend(part, id, { name });
      return true;
    };
    openPanel(<NamePanel title={t("rename-it", { name })} name={name} required give={give} />);
  };
  const row = (part: Part, item: Location, remark: string, change = () => rename(part, item), show?: () => void) => {
    const { id, name } = item;
    const isKept = kept[part].some((it) => it.id === id);
    const goesWithAnother = !isKept && !amendments.value[part].get(id)?.leftOut;
    return (
      <li key={`${part} ${id}`} class={`row proposed ${part}`}>
        <label>
          <input
            type="checkbox"
            aria-label={t("setup-keep", { name })}
            checked={isKept}
            disabled={goesWithAnother}
            onChange={() => amend(part, id, { leftOut: isKept })}
          />
          <About name={name} remark={goesWithAnother ? t("setup-goes-too") : remark} />
        </label>
        {show && (
          <IconButton icon="search" label={t("show-where", { name })} caption={false} class="quiet" onPress={show} />
        )}
        <IconButton icon="rename" label={t("change-it", { name })} caption={false} class="quiet" onPress={change} />
      </li>
    );
  };
  const spotRow = (spot: Spot) => {
    const show = () => stage.pointOut(positionOfSpot(railway, spot), spot.name);
    const give = (change: Amendment) => amend("spots", spot.id, change);
    const change = () => {
      show();
      openPanel(<SpotAmendment spot={spot} locations={[...locations.values()]} give={give} />);
    };
    return row("spots", spot, spotKindName(spot), change, show);
  };
  const spotsIn = ({ id }: Location) => all.spots.filter(({ location }) => location === id);
  const places = [
    ...all.locations.flatMap((it) => [
      () => row("locations", it, t("count-spots", { count: spotsIn(it).length })),
      ...spotsIn(it).map((spot) => () => spotRow(spot)),
    ]),
    ...all.spots
      .filter((spot) => !all.locations.some(({ id }) => id === spot.location))
      .map((spot) => () => spotRow(spot)),
  ];
  const stopsOf = (id: string) =>
    [...kept.services, ...all.services].find((it) => it.id === id)?.stops.map((stop) => locations.get(stop)?.name);
  return (
    <>
      {places.length + all.services.length > 0 && <Hint>{t("setup-help")}</Hint>}
      {all.services.length > 0 && (
        <Section title={t("services")}>
          <List items={all.services}>{(it) => row("services", it, stopsOf(it.id)?.join(" › ") ?? "")}</List>
        </Section>
      )}
      {places.length > 0 && (
        <Section title={t("setup-places")}>
          <List items={places}>{(render) => render()}</List>
        </Section>
      )}
    </>
  );
}

function SpotAmendment({
  spot,
  locations,
  give,
}: {
  spot: Spot;
  locations: Location[];
  give(change: Amendment): void;
}) {
  const [name, kind] = [useSignal(spot.name), useSignal(spot.kind ?? "industry")];
  const [location, close] = [useSignal(spot.location ?? undefined), useClose()];
  const save = () => {
    give({ name: name.value.trim(), kind: kind.value, location: location.value });
    close();
  };
  return (
    <Panel title={t("change-it", { name: spot.name })}>
      <Form verb={t("save")} action={save}>
        <TextField label={t("field-name")} value={name} required autofocus />
        <Select label={t("kind")} value={kind} choices={kindChoices()} />
        <Select label={t("location")} value={location} choices={locationChoices(locations)} />
      </Form>
    </Panel>
  );
}
