// The rows of the table of every vehicle: in words, searched and sorted.

import type { VehicleRecord } from "../../protocol";
import { t } from "../../text/messages";
import { matching } from "../../text/search";
import type { Railway } from "../railway/railway";
import { findVehicle } from "../railway/vehicle-index";
import { hasEngine } from "../railway/vehicles";
import { trainName } from "../words/names";
import { carTypeName, fullSpotName, nameOfVehicle, recordName } from "../words/operations";

export const COLUMNS = ["name", "type", "load", "at", "to"] as const;
export type Column = (typeof COLUMNS)[number];
export type FleetRow = Record<Column, string> & { record: VehicleRecord };

export function fleetRows(railway: Railway, records: VehicleRecord[]): FleetRow[] {
  return records.map((record) => {
    const train = railway.trains.get(record.train);
    const offSpot = train && hasEngine(train) && !record.powered ? trainName(railway, train) : t("fleet-no-spot");
    return {
      record,
      name: findVehicle(railway, record.id) ? nameOfVehicle(railway, record.id) : recordName(record),
      type: record.carType ? carTypeName(record.carType) : "",
      load: record.powered ? "" : (record.load ?? t("load-empty")),
      at: record.spot ? fullSpotName(railway, record.spot) : offSpot,
      to: record.to ? fullSpotName(railway, record.to) : "",
    };
  });
}

const collator = new Intl.Collator(undefined, { numeric: true });

/** Rows with nothing in the column come last. */
export function arranged(rows: FleetRow[], search: string, by: Column): FleetRow[] {
  const matches = matching(search);
  return rows
    .filter((row) => matches(COLUMNS.map((column) => row[column]).join(" ")))
    .sort(
      (one, other) =>
        Number(!one[by]) - Number(!other[by]) ||
        collator.compare(one[by], other[by]) ||
        collator.compare(one.name, other.name),
    );
}
