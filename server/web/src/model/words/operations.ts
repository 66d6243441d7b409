// Jobs, manifests, robots and hints in a member's words.

import type { HintStep, NotDealt, Reason, Robot, ServiceJob, VehicleRecord } from "../../protocol";
import { dotted, isMessage, t } from "../../text/messages";
import { formatList } from "../../text/units";
import type { Line } from "../railway/manifest";
import type { Railway } from "../railway/railway";
import { findVehicle } from "../railway/vehicle-index";
import { bodyOf } from "../railway/vehicles";
import { memberName, vehicleName } from "./names";
import { hindranceName } from "./obstacles";

/** More cars than this are counted, and not named. */
const NAMED_CARS = 3;

export function locationName({ operations }: Railway, id: string | null | undefined): string {
  return operations.locations.get(id ?? "")?.name ?? t("gone-location");
}

export function spotName({ spots }: Railway, id: string | null | undefined): string {
  return spots.get(id ?? "")?.name ?? t("gone-spot");
}

/** With its location, since many towns have a "Team track". */
export function fullSpotName(railway: Railway, id: string): string {
  const name = spotName(railway, id);
  const location = railway.operations.locations.get(railway.spots.get(id)?.location ?? "")?.name;
  return location && !name.includes(location) ? `${location}, ${name}` : name;
}

/** A built-in type has a word in each language, and any other is the club's own word. */
export function carTypeName(type: string): string {
  const id = `body-${type}`;
  return isMessage(id) ? t(id) : type;
}

export function recordName({ mark, number, name, carType, powered }: VehicleRecord): string {
  const kind = name ?? (carType ? carTypeName(carType) : t(powered ? "engine" : "wagon"));
  return number ? `${mark ?? kind} ${number}` : kind;
}

export function nameOfVehicle(railway: Railway, id: string): string {
  const [found, record] = [findVehicle(railway, id), railway.operations.records.get(id)];
  if (found) return vehicleName(found.vehicle);
  return record ? recordName(record) : t("some-wagon");
}

/** Its type, where its name does not say that, and its load. */
export function carRemark(railway: Railway, id: string): string {
  const vehicle = findVehicle(railway, id)?.vehicle;
  const { carType, load } = vehicle ?? railway.operations.records.get(id) ?? {};
  const type = carTypeName(carType ?? (vehicle ? bodyOf(vehicle) : ""));
  return dotted(!nameOfVehicle(railway, id).includes(type) && type, load);
}

function carsText(railway: Railway, ids: string[] = []): string {
  if (ids.length === 0) return t("some-wagons");
  const names = ids.map((id) => nameOfVehicle(railway, id));
  return names.length > NAMED_CARS
    ? t("cut-name", { first: names[0] ?? "", more: names.length - 1 })
    : formatList(names);
}

export function lineText(railway: Railway, { kind, move }: Line): string {
  const wagon = nameOfVehicle(railway, move.vehicle);
  if (kind === "set-out") return t("line-set-out", { wagon, spot: spotName(railway, move.to) });
  return move.from ? t("line-pick-up", { wagon, spot: spotName(railway, move.from) }) : t("line-fetch", { wagon });
}

export function lineRemark(railway: Railway, { kind, move }: Line): string {
  const goal = kind === "pick-up" && t("line-for", { spot: fullSpotName(railway, move.to) });
  return dotted(carRemark(railway, move.vehicle), goal);
}

export function reasonText(reason: Reason | null | undefined): string {
  const id = `reason-${reason}`;
  return t(isMessage(id) ? id : "reason-other");
}

export function notDealtName(railway: Railway, { service, vehicle, to }: NotDealt): string {
  const { operations } = railway;
  const wagon = vehicle && nameOfVehicle(railway, vehicle);
  return dotted(
    wagon && (to ? t("job-to", { wagon, spot: fullSpotName(railway, to) }) : wagon),
    (operations.job(service) ?? operations.services.get(service ?? ""))?.name,
  );
}

/** The spot, or else the location. */
function placeName(railway: Railway, { spot, location }: Robot | HintStep): string | undefined {
  return railway.spots.get(spot ?? "")?.name ?? railway.operations.locations.get(location ?? "")?.name;
}

export function robotText(railway: Railway, robot: Robot | undefined): string {
  const id = `robot-${robot?.activity}`;
  if (!robot || !isMessage(id)) return t("robot-working");
  const other = railway.operations.job(robot.waitsFor)?.name ?? hindranceName(railway, robot.waitsFor);
  const doing = t(id, {
    wagons: carsText(railway, robot.vehicles),
    place: placeName(railway, robot) ?? t("next-stop"),
    other: other ?? t("another-train"),
    reason: reasonText(robot.reason),
  });
  const isShunting = robot.activity === "coupling" || robot.activity === "leaving";
  return dotted(doing, isShunting && placeName(railway, robot));
}

/** Who works it, or that nobody does. */
export function crewText(railway: Railway, job: ServiceJob): string {
  const name = job.member && memberName({ id: job.member, name: job.memberName ?? "" });
  if (job.status === "done") return job.moves.length === 0 ? t("job-nothing") : dotted(t("done"), name);
  if (!railway.operations.running) return dotted(t("job-unfinished"), name);
  if (name) return job.member === railway.me?.id ? t("job-yours") : t("job-held", { name });
  const robot = railway.operations.robots.get(job.id);
  return robot ? t("job-robot", { doing: robotText(railway, robot) }) : t("job-free");
}

export function stepText(railway: Railway, step: HintStep): string {
  const [id, place] = [`step-${step.activity}`, placeName(railway, step)];
  const text = t(isMessage(id) ? id : "step-parking", {
    wagons: carsText(railway, step.vehicles),
    place: place ?? t("next-stop"),
  });
  return dotted(text, step.activity !== "running" && place);
}
