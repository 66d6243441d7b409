// Small panels for what is set on track that is there: a joint's height, a speed limit and the look.

import { useSignal } from "@preact/signals";
import type { Look, Node } from "../../protocol";
import { t } from "../../text/messages";
import { lengthUnit, speedUnit } from "../../text/units";
import { Button } from "../../ui/buttons";
import { bound, NumberField, Select } from "../../ui/fields";
import { Form } from "../../ui/form";
import { Hint } from "../../ui/lists";
import { Panel, useClose } from "../../ui/panels";
import { useLayout } from "../context";
import { choosingPiece } from "./tools";

const LOOKS = ["wood", "concrete", "toy"] as const;
/** In the member's own unit. */
const USUAL_LIMIT = 40;
/** In m/s. */
const HIGHEST_LIMIT = 100;

export function Height({ joint }: { joint: Node }) {
  const [{ builder }, close] = [useLayout(), useClose()];
  const height = useSignal(joint.position[1]);
  const set = async () =>
    (await builder.edit({ type: "setHeight", node: joint.objId, height: height.value ?? 0 })) && close();
  return (
    <Panel title={t("height-title")}>
      <Form verb={t("set")} action={set}>
        <NumberField label={t("field-height")} unit={lengthUnit()} value={height} required autofocus />
        <Hint>{t("height-help")}</Hint>
      </Form>
    </Panel>
  );
}

export function SpeedLimit({ piece }: { piece: string }) {
  const [{ session, railway }, close] = [useLayout(), useClose()];
  const present = railway.signalling.speedLimits.get(piece);
  const limit = useSignal<number | undefined>(present ?? USUAL_LIMIT * speedUnit().worth);
  const set = async (speed: number | undefined) =>
    (await session.order({ type: "setSpeedLimit", piece, speed })) && close();
  return (
    <Panel title={t("field-speedLimit")}>
      <Form verb={t("set")} action={() => set(limit.value)}>
        <NumberField
          label={t("tool-limit")}
          unit={speedUnit()}
          value={limit}
          least={speedUnit().worth}
          most={HIGHEST_LIMIT}
          required
          autofocus
        />
      </Form>
      {present !== undefined && <Button onPress={() => set(undefined)}>{t("limit-lift")}</Button>}
    </Panel>
  );
}

export function Looks() {
  const { session, railway, pointer } = useLayout();
  const own = useSignal<Look | null>("concrete");
  const looks = LOOKS.map((look) => [look, t(`look-${look}`)] as const);
  const paint = (piece: string) => void session.order({ type: "setLook", look: own.value, piece });
  return (
    <Panel title={t("look-title")}>
      <Select<Look>
        label={t("look-whole")}
        value={bound(railway.look, (look) => session.order({ type: "setLook", look }))}
        choices={looks}
      />
      <Form verb={t("look-point")} action={() => pointer.hold(choosingPiece(railway, "look", "prompt-look", paint))}>
        <Select label={t("look-single")} value={own} choices={[...looks, [null, t("look-as-layout")]]} />
      </Form>
    </Panel>
  );
}
