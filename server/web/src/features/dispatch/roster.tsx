// The club's own types of vehicle.

import { useSignal } from "@preact/signals";
import { freeId } from "../../model/ids";
import { bodyOf, liveryOf } from "../../model/railway/vehicles";
import { stockName } from "../../model/words/names";
import type { Stock } from "../../protocol";
import { dotted, t } from "../../text/messages";
import { formatLength, lengthUnit } from "../../text/units";
import { Button, IconButton } from "../../ui/buttons";
import { bound, NumberField, Select, TextField, Toggle } from "../../ui/fields";
import { Form } from "../../ui/form";
import { useLoaded } from "../../ui/hooks";
import { Hint, List, Row } from "../../ui/lists";
import { openPanel, Panel, useClose } from "../../ui/panels";
import { confirmThen } from "../../ui/questions";
import { useChangeCount, useLayout } from "../context";
import { axlesAsText, parseAxles } from "./axles";

export function useRoster(): Stock[] | undefined {
  const { api } = useLayout();
  return useLoaded(() => api.call("GET /layouts/{id}/stock"), [useChangeCount("stockChanged")])[0];
}

export function Roster() {
  const [{ session }, roster] = [useLayout(), useRoster()];
  const edit = (old?: Stock) => roster && openPanel(<StockEditor roster={roster} old={old} />);
  const remove = (stock: Stock) =>
    confirmThen(t("remove"), t("stock-remove-warning", { name: stockName(stock) }), () =>
      session.order({ type: "removeStock", stock: stock.id }),
    );
  return (
    <Panel title={t("roster")}>
      <Hint>{t("roster-help")}</Hint>
      <List items={roster?.filter(({ builtIn }) => !builtIn)}>
        {(stock) => (
          <Row
            key={stock.id}
            name={stockName(stock)}
            colour={liveryOf(stock)}
            remark={dotted(formatLength(stock.length, 1), t("axles", { count: stock.axles.length }))}
          >
            <IconButton
              icon="rename"
              label={t("change-it", { name: stockName(stock) })}
              caption={false}
              onPress={() => edit(stock)}
            />
            <IconButton
              icon="bin"
              label={t("remove-it", { name: stockName(stock) })}
              caption={false}
              onPress={() => remove(stock)}
            />
          </Row>
        )}
      </List>
      <Button class="primary" disabled={!roster} onPress={() => edit()}>
        {t("stock-add")}
      </Button>
    </Panel>
  );
}

function StockEditor({ roster, old }: { roster: Stock[]; old: Stock | undefined }) {
  const [{ session }, close] = [useLayout(), useClose()];
  const builtIn = roster.filter((stock) => stock.builtIn);
  const look = useSignal(builtIn.find(({ id }) => id === (old ? bodyOf(old) : "boxcar")));
  const [name, number] = [useSignal(old?.description ?? ""), useSignal(old?.number ?? "")];
  const colour = useSignal(old ? liveryOf(old) : "#2a7fb8");
  /** Until the member writes the axles out, they are this one's, stretched to the length. */
  const pattern = useSignal(old ?? look.value);
  const [length, powered] = [useSignal(pattern.value?.length), useSignal(pattern.value?.powered ?? false)];
  const typedAxles = useSignal<string | undefined>(undefined);

  const { axles: model = [], length: modelLength = 1 } = pattern.value ?? {};
  const stretched = model.map((axle) => ({
    ...axle,
    offset: (axle.offset * (length.value ?? modelLength)) / modelLength,
  }));
  const chooseLook = (stock: Stock | undefined) => {
    look.value = pattern.value = stock;
    [length.value, powered.value, typedAxles.value] = [stock?.length, stock?.powered ?? false, undefined];
  };
  const save = async () => {
    const stock = {
      id:
        old?.id ??
        freeId(
          `${name.value} ${number.value}`,
          roster.map(({ id }) => id),
        ),
      name: name.value,
      number: number.value || undefined,
      look: look.value?.id,
      colour: colour.value,
      length: length.value,
      powered: powered.value,
      axles: typedAxles.value === undefined ? stretched : parseAxles(typedAxles.value, lengthUnit()),
    };
    if (await session.order({ type: "setStock", stock })) close();
  };
  const axles = bound(typedAxles.value ?? axlesAsText(stretched, lengthUnit()), (text) => (typedAxles.value = text));
  return (
    <Panel title={old ? stockName(old) : t("stock-new")}>
      <Form verb={t("save")} action={save}>
        <div class="inline">
          <TextField label={t("field-name")} value={name} required />
          <TextField label={t("field-number")} value={number} maxLength={16} />
        </div>
        <div class="inline">
          <Select
            label={t("look")}
            value={bound(look.value, chooseLook)}
            choices={builtIn.map((stock) => [stock, stockName(stock)])}
          />
          <TextField type="color" label={t("colour")} value={colour} />
        </div>
        <NumberField label={t("field-length")} unit={lengthUnit()} value={length} least={0.1} most={500} required />
        <TextField label={`${t("field-axles")}, ${lengthUnit().sign}`} value={axles} maxLength={1000} required />
        <Hint>{t("axles-help")}</Hint>
        <Toggle label={t("stock-powered")} value={powered} />
      </Form>
    </Panel>
  );
}
