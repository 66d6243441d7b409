// A dispatcher puts trains on the track, and takes them off.

import { useSignal } from "@preact/signals";
import { trainColour } from "../../model/railway/vehicles";
import { stockName, trainName } from "../../model/words/names";
import type { Stock, TrainState } from "../../protocol";
import { t } from "../../text/messages";
import { Button, IconButton } from "../../ui/buttons";
import { Select, TextField } from "../../ui/fields";
import { Form } from "../../ui/form";
import { Folded, Hint, List, Row, Section } from "../../ui/lists";
import { Panel } from "../../ui/panels";
import { confirmThen } from "../../ui/questions";
import { useLayout } from "../context";
import type { TrainPosition, VehicleKind } from "./placing";
import { behind, placeTrain, placingTrain } from "./placing";
import { useRoster } from "./roster";

const READY_MADE = [
  ["train-goods", behind("steam", "boxcar", "tanker", "caboose")],
  ["train-express", behind("diesel", "coach", "coach", "coach")],
  ["body-railcar", behind("railcar")],
  ["body-shunter", behind("shunter")],
] as const;

export function Trains() {
  const layout = useLayout();
  const { session, railway, pointer } = layout;
  const where = useSignal("");
  const add = async (name: string, consist: VehicleKind[]) => {
    const put = (position: TrainPosition) => placeTrain(layout, name, consist, position);
    if (where.value) await put({ spot: where.value });
    else pointer.hold(placingTrain(put));
  };
  const remove = (train: TrainState) =>
    confirmThen(t("remove"), t("train-remove-warning", { name: trainName(railway, train) }), () =>
      session.order({ type: "removeTrain", train: train.id }),
    );
  const spots = [...railway.spots.values()].map(({ id, name }) => [id, name] as const);
  return (
    <Panel title={t("trains")}>
      <Section title={t("train-add")}>
        {spots.length > 0 && <Select label={t("where")} value={where} choices={[["", t("where-i-point")], ...spots]} />}
        <div class="choices">
          {READY_MADE.map(([name, consist]) => (
            <Button key={name} onPress={() => add(t(name), consist)}>
              {t(name)}
            </Button>
          ))}
        </div>
      </Section>
      <Folded title={t("train-make-up")}>
        <Composer add={add} />
      </Folded>
      <Section title={t(session.area ? "in-view" : "on-the-track")}>
        <List items={[...railway.trains.values()]}>
          {(train) => (
            <Row
              key={train.id}
              name={trainName(railway, train)}
              remark={t("vehicles", { count: train.vehicles.length })}
              colour={trainColour(train)}
            >
              <IconButton
                icon="bin"
                label={t("remove-it", { name: trainName(railway, train) })}
                caption={false}
                onPress={() => remove(train)}
              />
            </Row>
          )}
        </List>
      </Section>
    </Panel>
  );
}

function Composer({ add }: { add(name: string, consist: VehicleKind[]): Promise<void> }) {
  const roster = useRoster();
  const [consist, name] = [useSignal<Stock[]>([]), useSignal("")];
  const finish = () => {
    if (consist.value.length === 0) throw new Error(t("train-needs-vehicle"));
    return add(name.value.trim(), consist.value);
  };
  return (
    <Form verb={t("train-put")} action={finish}>
      <Hint>{t("train-choose-vehicles")}</Hint>
      <div class="choices">
        {roster?.map((stock) => (
          <Button key={stock.id} onPress={() => (consist.value = [...consist.value, stock])}>
            {stockName(stock)}
          </Button>
        ))}
      </div>
      <div class="made-up">
        {consist.value.map((stock, index) => (
          <Button
            key={index}
            onPress={() => (consist.value = consist.value.toSpliced(index, 1))}
          >{`${stockName(stock)} ×`}</Button>
        ))}
      </div>
      <TextField label={t("field-name")} value={name} placeholder={t("optional")} />
    </Form>
  );
}
