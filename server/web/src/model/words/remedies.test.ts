import { expect, test } from "vitest";
import type { AutopilotState, Command, Remedy } from "../../protocol";
import { sampleRailway, sampleTrain } from "../railway/samples";
import { remediesOf, remedyCommand, remedyText, stuckText } from "./remedies";

const STOPS = [{ spot: "platform", dwell: 5 }];

function stuck(remedy: Remedy) {
  const autopilot = { status: "deadlocked", stops: STOPS, repeat: true, remedy } as AutopilotState;
  const trains = [sampleTrain("Goods", { autopilot }), sampleTrain("Mail", { autopilot }), sampleTrain("Spare")];
  return sampleRailway({ trains });
}

test.each<[Omit<Remedy, "trains">, string, Command | undefined]>([
  [
    { kind: "moveTrain", subject: "spare", to: { spot: "mill" } },
    "Move Spare to Brill, Mill.",
    { type: "autopilot", train: "spare", stops: [{ spot: "mill" }], reverse: true },
  ],
  [{ kind: "moveTrain", subject: "spare" }, "Move Spare out of the way.", undefined],
  [
    { kind: "allowReversing", subject: "mail" },
    "Let Mail reverse.",
    { type: "autopilot", train: "mail", stops: STOPS, repeat: true, reverse: true },
  ],
  [
    { kind: "unlockSwitch", subject: "t1.Switch" },
    "Unlock Turnout 1.",
    { type: "lockSwitch", switch: "t1.Switch", locked: false },
  ],
  [{ kind: "cancelOrder", subject: "spare" }, "Cancel the order of Spare.", { type: "cancelOrder", train: "spare" }],
])("%o is told once, as %s", (fields, words, command) => {
  const remedy = { ...fields, trains: ["goods", "mail"] };
  const railway = stuck(remedy);
  expect(remediesOf(railway)).toEqual([remedy]);
  expect(stuckText(railway, remedy)).toBe("Goods and Mail are stuck.");
  expect(remedyText(railway, remedy)).toBe(words);
  expect(remedyCommand(railway, remedy)).toEqual(command);
});
