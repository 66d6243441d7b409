// A dispatcher writes an order. Nothing is sent until it is given.

import { useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import type { Heading } from "../../geometry/track-walk";
import { placeOfTrain } from "../../model/motion/train-places";
import type { Tool } from "../../model/pointer";
import { mainTrackOf } from "../../model/railway/main-track";
import type { Railway } from "../../model/railway/railway";
import { hasEngine } from "../../model/railway/vehicles";
import { trainName } from "../../model/words/names";
import { fullSpotName } from "../../model/words/operations";
import { orderText } from "../../model/words/orders";
import { positionOfPoint } from "../../model/words/places";
import { pointName } from "../../model/words/schedules";
import type { TrackPoint, TrainState } from "../../protocol";
import { isSmallScreen } from "../../settings/preferences";
import { t } from "../../text/messages";
import { Button } from "../../ui/buttons";
import { type Choices, Select, TextField } from "../../ui/fields";
import { Form } from "../../ui/form";
import { openPanel, Panel, useClose } from "../../ui/panels";
import { clearRefusal } from "../../ui/toasts";
import { useLayout } from "../context";

/** As long as the server allows a remark to be. */
const NOTE_LENGTH = 500;

export function openOrderForm(train: TrainState): void {
  clearRefusal();
  openPanel(<OrderForm train={train} />);
}

function OrderForm({ train }: { train: TrainState }) {
  const [{ session, railway, pointer, stage }, close] = [useLayout(), useClose()];
  const [to, waitFor, note] = [useSignal<TrackPoint>(), useSignal<string>(), useSignal("")];
  const tool = useMemo(() => limiting(trainName(railway, train), (point) => (to.value = point)), []);
  useEffect(() => {
    // On a phone, the tool would take the form's place.
    if (!isSmallScreen.value) pointer.hold(tool);
    return () => pointer.held === tool && pointer.hold(undefined);
  }, []);
  useEffect(() => {
    const position = to.value && positionOfPoint(railway, to.value);
    if (position && pointer.held === tool) pointer.hold(undefined);
    return position && pointer.show({ pins: [{ position, text: t("order-limit") }] });
  }, [to.value]);

  const named = useMemo(() => {
    const place = placeOfTrain(railway, train, stage.poses.get(train.id));
    return namedPlaces(railway, place ? [place.front, place.rear] : []);
  }, []);
  const tapped = named.some(([point]) => point === to.value) ? undefined : to.value;
  const places: Choices<TrackPoint | undefined> = [
    [undefined, t("order-stay")],
    ...(tapped ? [[tapped, pointName(railway, tapped)] as const] : []),
    ...named,
  ];
  const others = [...railway.trains.values()].filter((other) => other.id !== train.id && hasEngine(other));
  const trains: Choices<string | undefined> = [
    [undefined, t("order-no-train")],
    ...others.map((other) => [other.id, trainName(railway, other)] as const),
  ];
  const order = { to: to.value, waitFor: waitFor.value, note: note.value.trim() || undefined };
  const give = async () => (await session.order({ type: "giveOrder", train: train.id, ...order })) && close();
  return (
    <Panel title={t("order-to", { train: trainName(railway, train) })}>
      <Form verb={t("order-send")} action={give}>
        <div class="inline">
          <Select label={t("order-place")} value={to} choices={places} />
          <Button onPress={() => pointer.hold(tool)}>{t("order-point")}</Button>
        </div>
        <Select label={t("order-wait-for")} value={waitFor} choices={trains} />
        <TextField label={t("order-note")} value={note} maxLength={NOTE_LENGTH} placeholder={t("optional")} />
        <p role="status">{orderText(railway, order)}</p>
      </Form>
    </Panel>
  );
}

/** The locations, and then the spots. */
function namedPlaces(railway: Railway, ends: Heading[]): Choices<TrackPoint> {
  const locations = [...railway.operations.locations.values()].flatMap(({ id, name }) => {
    const point = mainTrackOf(railway, id, ends);
    return point ? [[point, name] as const] : [];
  });
  return [...locations, ...[...railway.spots.keys()].map((spot) => [{ spot }, fullSpotName(railway, spot)] as const)];
}

function limiting(train: string, choose: (point: TrackPoint) => void): Tool {
  return {
    prompt: t("prompt-order-limit", { train }),
    find(aim) {
      const place = aim.track();
      if (!place) return undefined;
      const use = async () => {
        choose({ edge: place.edge, ess: place.ess });
        return true;
      };
      return { position: place.position, use };
    },
  };
}
