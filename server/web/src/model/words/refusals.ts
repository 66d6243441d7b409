// Why a command was refused or a train has stopped, with the names of the things concerned, and where.

import type { Vector } from "../../geometry/vector";
import type { Blockage, Command, Problem } from "../../protocol";
import { may } from "../../protocol/roles";
import { type MessageId, t, type Values } from "../../text/messages";
import { refusalText } from "../../text/refusals";
import type { Railway } from "../railway/railway";
import { carName, driverName, trainName, turnoutName } from "./names";
import { hindranceName } from "./obstacles";
import { nearName, positionOfSpot, positionOnTrack } from "./places";

export interface Explanation {
  text: string;
  /** What to mark. */
  position?: Vector;
}

export function explainRefusal(railway: Railway, command: Command, problem: Problem): Explanation {
  const train = "train" in command && typeof command.train === "string" ? railway.trains.get(command.train) : undefined;
  const car = "car" in command && typeof command.car === "string" ? railway.traffic.cars.get(command.car) : undefined;
  const position = placeOf(railway, command, problem);
  const names = {
    train: train && trainName(railway, train),
    car: car && carName(car),
    driver: train ? driverName(railway, train) : car?.driverName,
    turnout: "switch" in command && turnoutName(railway, command.switch),
    other: hindranceName(railway, problem.objId),
    place: position && nearName(railway, position),
  };
  const known = Object.fromEntries(Object.entries(names).filter(([, name]) => name)) as Values;
  const particular = particularMessage(railway, command, problem);
  const text = particular ? t(particular, known) : refusalText(problem, command.type, known);
  return { text: asSentence(railway, problem.objId, text), position };
}

/** Where the page knows more than the refusal's code says. */
function particularMessage(
  { me, locked, trains }: Railway,
  command: Command,
  { code, objId }: Problem,
): MessageId | undefined {
  const isOwnTrain = "train" in command && objId === command.train && trains.has(objId ?? "");
  const isRoute = command.type === "setRoute" || command.type === "queueRoute";
  if (code === "route_conflict" && isOwnTrain) return "refusal-own-schedule";
  if (code === "switch_locked" && "switch" in command && may(me, "dispatcher")) return "refusal-unlock-first";
  return code === "no_way" && isRoute && locked.size === 0 ? "refusal-must-reverse" : undefined;
}

/** A route's name begins with a small letter. Other names are members' own, and stay as they are written. */
function asSentence({ signalling }: Railway, obstacle: string | null | undefined, text: string): string {
  return signalling.routes.has(obstacle ?? "") ? text.charAt(0).toUpperCase() + text.slice(1) : text;
}

/** What is in the way, or else what the command was about. */
function placeOf(railway: Railway, command: Command, { objId }: Problem): Vector | undefined {
  if ("switch" in command) return positionOnTrack(railway, command.switch);
  const spot = railway.spots.get(objId ?? "");
  const obstacle = objId && (railway.positionOf(objId) ?? positionOnTrack(railway, objId));
  const subject = trackIn(command);
  return (
    obstacle || (spot && positionOfSpot(railway, spot)) || (subject ? positionOnTrack(railway, subject) : undefined)
  );
}

function trackIn(command: Command): string | null | undefined {
  if ("node" in command) return command.node;
  if ("edge" in command) return command.edge;
  if ("piece" in command && typeof command.piece === "string") return command.piece;
  if (command.type === "setRoute" || command.type === "queueRoute" || command.type === "giveOrder")
    return command.to?.edge;
  if (command.type === "placeSignal") return command.signal.edge;
  return command.type === "placeTrain" ? command.train.edge : undefined;
}

export function blockageText(railway: Railway, { obstacle, by }: Blockage): string {
  const name = hindranceName(railway, by) ?? t("some-obstacle");
  const train = railway.trains.get(by);
  const driver = train && driverName(railway, train);
  return asSentence(railway, by, t(`blocked-${obstacle}`, { other: driver ? `${name} (${driver})` : name }));
}
