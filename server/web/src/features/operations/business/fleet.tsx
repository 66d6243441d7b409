// The table of every vehicle: where it is, and where it is going.

import { useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { paced } from "../../../model/building/pace";
import { arranged, COLUMNS, type Column, type FleetRow, fleetRows } from "../../../model/operations/fleet";
import { changesTrains } from "../../../model/railway/railway";
import { may } from "../../../protocol/roles";
import { dotted, t } from "../../../text/messages";
import { Button, FileButton, IconButton } from "../../../ui/buttons";
import { Select, TextField } from "../../../ui/fields";
import { useLoaded } from "../../../ui/hooks";
import { Hint } from "../../../ui/lists";
import { openPanel, Panel } from "../../../ui/panels";
import { saveFile } from "../../../ui/save-file";
import { useLayout } from "../../context";
import { showVehicle } from "../actions";
import { chooseBusinessFile } from "../setup/choose-file";
import { VehicleForm } from "./vehicle-form";
import "./business.css";

const PAGE = 50;
/** Robots couple all the time, and the whole table is fetched for each change. */
const REFRESH_MS = 3000;

export function Fleet() {
  const { session, railway, api } = useLayout();
  const [search, by, most] = [useSignal(""), useSignal<Column>("name"), useSignal(PAGE)];
  const [records, reload] = useLoaded(() => api.call("GET /layouts/{id}/vehicles"));
  useEffect(() => {
    const refresh = paced(REFRESH_MS, reload);
    return railway.subscribe((change) => (changesTrains(change) || change.type === "sessionChanged") && refresh());
  }, []);
  const all = useMemo(() => fleetRows(railway, records ?? []), [records, t("fleet")]);
  const rows = useMemo(() => arranged(all, search.value, by.value), [all, search.value, by.value]);
  const save = async () => saveFile(await api.download("GET /layouts/{id}/vehicles.csv"), `${session.layout}.csv`);
  return (
    <Panel
      title={t("fleet")}
      class="wide"
      tools={<IconButton icon="download" label={t("fleet-save")} caption="CSV" class="quiet" onPress={save} />}
    >
      <div class="inline">
        <TextField type="search" label={t("search")} value={search} autofocus />
        <Select label={t("fleet-sort")} value={by} choices={COLUMNS.map((it) => [it, t(`column-${it}`)])} />
      </div>
      {records && <Hint>{t("vehicles", { count: rows.length })}</Hint>}
      {rows.length > 0 && (
        <table class="fleet">
          <thead>
            <tr>
              <th>{t("column-name")}</th>
              <th>{t("column-at")}</th>
              <th>{t("column-to")}</th>
              <td />
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, most.value).map((row) => (
              <Entry key={row.record.id} row={row} onSaved={reload} />
            ))}
          </tbody>
        </table>
      )}
      {rows.length > most.value && (
        <Button onPress={() => (most.value += PAGE)}>{t("show-more", { count: rows.length - most.value })}</Button>
      )}
      {may(railway.me, "dispatcher") && <FileButton label={t("fleet-load")} onFiles={chooseBusinessFile} />}
    </Panel>
  );
}

function Entry({ row: { record, name, type, load, at, to }, onSaved }: { row: FleetRow; onSaved(): void }) {
  const layout = useLayout();
  const change = () => openPanel(<VehicleForm record={record} name={name} onSaved={onSaved} />);
  return (
    <tr>
      <th>
        {may(layout.railway.me, "dispatcher") ? (
          <Button aria-label={t("change-it", { name })} onPress={change}>
            <bdi>{name}</bdi>
          </Button>
        ) : (
          <bdi>{name}</bdi>
        )}
        <small>{dotted(!name.includes(type) && type, load)}</small>
      </th>
      <td>{at}</td>
      <td>{to}</td>
      <td>
        <IconButton
          icon="search"
          label={t("show-where", { name })}
          caption={false}
          class="quiet"
          onPress={() => showVehicle(layout, record.id)}
        />
      </td>
    </tr>
  );
}
