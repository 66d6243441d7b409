// A builder's form for a new road, which is then drawn on the ground.

import { useSignal } from "@preact/signals";
import { freeName, randomId } from "../../model/ids";
import { roadName } from "../../model/words/names";
import { t } from "../../text/messages";
import { lengthUnit, SPEED_UNITS, speedUnit } from "../../text/units";
import { NumberField, Select, TextField } from "../../ui/fields";
import { Form } from "../../ui/form";
import { closePanels, Panel } from "../../ui/panels";
import { useLayout } from "../context";
import { KartTrackButton } from "../files/kart-track";
import { drawingRoad } from "./road-tool";

/** In metres. On a two-way road, two buses have to pass. */
const WIDTH = { usual: 8, least: 2, leastTwoWay: 6.5, most: 50 };

export function NewRoad() {
  const { railway, pointer, builder } = useLayout();
  const name = useSignal(freeName(t("road"), new Set(railway.traffic.roads.map(roadName))));
  const [twoWay, width] = [useSignal(false), useSignal<number | undefined>(WIDTH.usual)];
  const limit = useSignal<number | undefined>(
    speedUnit() === SPEED_UNITS.mph ? 30 * speedUnit().worth : 50 * speedUnit().worth,
  );
  const draw = () => {
    const sizes = { width: width.value ?? WIDTH.usual, speedLimit: limit.value, twoWay: twoWay.value };
    closePanels();
    builder.dismiss();
    pointer.hold(
      drawingRoad(railway, { objId: randomId("road"), name: name.value.trim() || undefined, ...sizes }, (command) =>
        builder.edit(command),
      ),
    );
  };
  return (
    <Panel title={t("road-new")}>
      <Form verb={t("road-draw")} action={draw}>
        <TextField label={t("field-name")} value={name} />
        <Select
          label={t("kind")}
          value={twoWay}
          choices={[
            [false, t("road-loop")],
            [true, t("road-two-way")],
          ]}
        />
        <div class="inline">
          <NumberField
            label={t("field-width")}
            unit={lengthUnit()}
            value={width}
            least={twoWay.value ? WIDTH.leastTwoWay : WIDTH.least}
            most={WIDTH.most}
            required
          />
          <NumberField
            label={t("field-speedLimit")}
            unit={speedUnit()}
            value={limit}
            least={speedUnit().worth}
            required
          />
        </div>
      </Form>
      <KartTrackButton label={t("kart-import")} />
    </Panel>
  );
}
