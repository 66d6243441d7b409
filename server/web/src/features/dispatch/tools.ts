// A dispatcher's tools for the pointer: setting a route, and choosing a schedule's stops.

import { addScaled, type Vector, vectorOf } from "../../geometry/vector";
import type { SendCommand } from "../../model/driving/controls";
import type { Aim, Pin, Tool } from "../../model/pointer";
import type { Railway } from "../../model/railway/railway";
import { LAMP_HEIGHT, type Signal, shownSignals } from "../../model/railway/signalling";
import { trainName } from "../../model/words/names";
import { edgeName, positionOnTrack } from "../../model/words/places";
import type { Spot, Stop, TrackPoint } from "../../protocol";
import { t } from "../../text/messages";

/** Where a route starts or ends. */
interface Terminus {
  name: string;
  position: Vector;
  arrow?: Vector;
}
type Start = Terminus & { field: { train: string } | { from: TrackPoint } };

/** A signal is within reach of its track, so it is meant only if its mast or its lamps are the nearer. */
export function signalUnder(railway: Railway, aim: Aim): Signal | undefined {
  const parts = shownSignals(railway).flatMap((signal) =>
    [0, LAMP_HEIGHT].map((height) => ({ position: addScaled(signal.foot, [0, 1, 0], height), signal })),
  );
  const place = aim.track();
  const found = aim.nearest([...parts, ...(place ? [place] : [])]);
  return found && "signal" in found ? found.signal : undefined;
}

function pointUnder(railway: Railway, aim: Aim): (Terminus & { point: TrackPoint }) | undefined {
  const signal = signalUnder(railway, aim);
  if (signal) {
    const { edge, ess, isAtoB, position, forward } = signal;
    return {
      name: t("tool-signal"),
      position: vectorOf(position),
      arrow: vectorOf(forward),
      point: { edge, ess, isAtoB },
    };
  }
  const place = aim.track();
  if (!place) return undefined;
  const { edge, ess, position } = place;
  return { name: edgeName(railway, edge), position, point: { edge, ess } };
}

function startUnder(railway: Railway, aim: Aim): Start | undefined {
  const [found, vehicle] = [pointUnder(railway, aim), aim.vehicle()];
  const [train, position] = [railway.trains.get(vehicle?.train ?? ""), vehicle?.locate()?.pose.body[0]];
  if (train && position && !found?.arrow)
    return { name: trainName(railway, train), position, field: { train: train.id } };
  return found && { ...found, field: { from: found.point } };
}

/** After a refusal the start stays, so that another goal can be tried. */
export function routing(railway: Railway, order: SendCommand): Tool {
  let start: Start | undefined;
  const startAt = (chosen: Start | undefined) => async () => {
    start = chosen;
    return false;
  };
  const options = { "option-another-start": startAt(undefined) };
  return {
    get prompt() {
      return start ? t("prompt-route-goal", { start: start.name }) : t("prompt-route-start");
    },
    get options() {
      return start && options;
    },
    pins: () => (start ? [{ position: start.position, text: t("route-start") }] : []),
    find(aim) {
      if (!start) {
        const found = startUnder(railway, aim);
        return found && { position: found.position, arrow: found.arrow, use: startAt(found) };
      }
      const [goal, { field }] = [pointUnder(railway, aim), start];
      return goal && { ...goal, use: () => order({ type: "setRoute", ...field, to: goal.point }) };
    },
  };
}

export function routingTo(railway: Railway, order: SendCommand, { id, name }: Spot): Tool {
  return {
    prompt: t("prompt-route-to", { goal: name }),
    find(aim) {
      const start = startUnder(railway, aim);
      return start && { ...start, use: () => order({ type: "setRoute", ...start.field, to: { spot: id } }) };
    },
  };
}

/** A stop is a whole edge, so that the train stands in its middle from whichever side it comes. */
export function stopping(railway: Railway, stops: { value: readonly Stop[] }, add: (edge: string) => void): Tool {
  return {
    repeats: true,
    get prompt() {
      return t("prompt-stop", { number: stops.value.length + 1 });
    },
    pins: () =>
      stops.value.flatMap(({ edge }, index): Pin[] => {
        const position = edge && positionOnTrack(railway, edge);
        return position ? [{ position, text: t("stop-number", { number: index + 1 }) }] : [];
      }),
    find(aim) {
      const edge = aim.track()?.edge;
      const position = edge && positionOnTrack(railway, edge);
      if (!position) return undefined;
      const use = async () => {
        add(edge);
        return true;
      };
      return { position, use };
    },
  };
}
