// What a thing in the schematic is called, and its state in words.

import type { Railway } from "../../model/railway/railway";
import { hasEngine } from "../../model/railway/vehicles";
import { stateName, trainName, turnoutName } from "../../model/words/names";
import { fullSpotName } from "../../model/words/operations";
import { edgeName } from "../../model/words/places";
import { dotted, t } from "../../text/messages";
import type { Renderer } from "../../views/schematic/renderer";
import type { Target } from "../../views/schematic/targets";
import type { OpenLayout } from "../context";
import { trainSummary } from "../dispatch/train-list";

export function describeTarget(
  layout: OpenLayout,
  { diagram }: Renderer,
  target: Target,
): [name: string, state?: string] {
  const { railway } = layout;
  switch (target.kind) {
    case "train": {
      const train = railway.trains.get(target.id);
      if (!train) return [t("some-train")];
      return [trainName(railway, train), dotted(!hasEngine(train) && t("wagons"), trainSummary(layout, train))];
    }
    case "turnout":
      return [turnoutName(railway, target.id), turnoutState(railway, target.id)];
    case "signal": {
      const signal = railway.signalling.signals.get(target.id);
      return [t("tool-signal"), signal && dotted(t(`aspect-${signal.aspect}`), edgeName(railway, signal.edge))];
    }
    case "spot":
      return [fullSpotName(railway, target.id)];
    case "connector":
      return [t("schematic-connector", { label: diagram.schematic.connectors[target.index]?.label ?? "" })];
    case "track":
      return [edgeName(railway, target.edge)];
  }
}

function turnoutState(railway: Railway, objId: string): string {
  return dotted(stateName(railway, objId, railway.switches.get(objId) ?? 0), railway.locked.has(objId) && t("locked"));
}
