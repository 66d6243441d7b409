// An order as its crew sees it, with the distance that is left.

import { isCrewOf } from "../../model/driving/order-notices";
import { distanceTo, placeOfTrain } from "../../model/motion/train-places";
import { obstacleName } from "../../model/words/names";
import { orderText } from "../../model/words/orders";
import type { Order } from "../../protocol";
import { dotted, t } from "../../text/messages";
import { formatLength } from "../../text/units";
import { Button } from "../../ui/buttons";
import { useEvery } from "../../ui/hooks";
import { type OpenLayout, useLayout } from "../context";
import "./order-note.css";

const MEASURE_MS = 300;

export function OrderNote({ order }: { order: Order }) {
  const layout = useLayout();
  const { session, railway, controls } = layout;
  useEvery(MEASURE_MS);
  const { number, train, acknowledged, status, note } = order;
  const isDue = !acknowledged && isCrewOf(railway, train, controls.train?.id);
  const title = t("order-for", { number: `${number}`, train: obstacleName(railway, train) ?? t("another-train") });
  return (
    <section class="note order" aria-label={title} data-status={status} data-due={isDue}>
      <div class="about">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it */}
        <div class="wording" tabIndex={0}>
          <strong>{orderText(railway, order)}</strong> {note && <q>{note}</q>}
        </div>
        <small class="figures cut-short">{dotted(limitText(layout, order), title)}</small>
      </div>
      {isDue && (
        <Button class="primary" onPress={() => session.order({ type: "acknowledgeOrder", train, number })}>
          {t("order-acknowledge")}
        </Button>
      )}
    </section>
  );
}

function limitText(
  { railway, stage }: OpenLayout,
  { train: id, limit, status = "running" }: Order,
): string | undefined {
  if (status !== "running") return t(`order-status-${status}`);
  const [{ track }, train] = [railway, railway.trains.get(id)];
  const place = train && placeOfTrain(railway, train, stage.poses.get(id));
  const distance = track && place && limit ? distanceTo(track, place, limit) : undefined;
  return distance === undefined ? undefined : t("order-distance", { distance: formatLength(distance) });
}
