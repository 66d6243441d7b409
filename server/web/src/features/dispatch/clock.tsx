// A dispatcher sets the fast clock.

import { useSignal } from "@preact/signals";
import { useState } from "preact/hooks";
import { timeOfDay } from "../../model/railway/fast-clock";
import type { Clock } from "../../protocol";
import { t } from "../../text/messages";
import { Button } from "../../ui/buttons";
import { NumberField, TextField } from "../../ui/fields";
import { Form } from "../../ui/form";
import { Hint } from "../../ui/lists";
import { Panel, useClose } from "../../ui/panels";
import { useLayout } from "../context";

const USUAL = { time: "08:00", rate: 6 };

export function ClockPanel() {
  const [{ session, railway }, close] = [useLayout(), useClose()];
  const { seconds, rate: present } = railway.signalling.clock;
  const [shown] = useState(seconds === undefined ? undefined : timeOfDay(seconds));
  const [time, rate] = [useSignal(shown ?? USUAL.time), useSignal<number | undefined>(present ?? USUAL.rate)];
  const set = async (clock: Clock | null) => (await session.order({ type: "setClock", clock })) && close();
  // The clock has run on since the panel opened, and a new rate alone must not put it back.
  const save = () => set({ time: time.value === shown ? undefined : time.value, rate: rate.value });
  return (
    <Panel title={t("fast-clock")}>
      <Form verb={t("set")} action={save}>
        <div class="inline">
          <TextField type="time" label={t("field-time")} value={time} required />
          <NumberField label={t("field-rate")} value={rate} least={0} most={1440} required />
        </div>
        <Hint>{t("clock-help")}</Hint>
      </Form>
      {shown && (
        <Button class="quiet warning" onPress={() => set(null)}>
          {t("clock-remove")}
        </Button>
      )}
    </Panel>
  );
}
