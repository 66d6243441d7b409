// Deals a new switch list.

import { useSignal } from "@preact/signals";
import type { Command, JobKind } from "../../protocol";
import { may } from "../../protocol/roles";
import { t } from "../../text/messages";
import { Button } from "../../ui/buttons";
import { NumberField, Select } from "../../ui/fields";
import { Form } from "../../ui/form";
import { Hint } from "../../ui/lists";
import { Panel, useClose } from "../../ui/panels";
import { confirmThen } from "../../ui/questions";
import { useLayout } from "../context";

export function Dealer() {
  const [{ session, railway }, close] = [useLayout(), useClose()];
  const list = railway.switchList;
  const kind = useSignal<JobKind>(list?.kind ?? (railway.spots.size > 0 ? "deliver" : "makeUp"));
  const count = useSignal<number | undefined>(list?.jobs.length || 5);
  const seed = useSignal<number | undefined>(undefined);
  const order = async (command: Command) => (await session.order(command)) && close();
  const kinds = (["deliver", "makeUp"] as const).map((it) => [it, t(`jobs-kind-${it}`)] as const);
  return (
    <Panel title={t("jobs-deal")}>
      <Form
        verb={t("deal")}
        action={() => order({ type: "dealJobs", kind: kind.value, count: count.value, seed: seed.value })}
      >
        <Select label={t("kind")} value={kind} choices={kinds} />
        <div class="inline">
          <NumberField label={t("wagons")} value={count} least={1} whole required />
          <NumberField label={t("seed")} value={seed} least={0} most={2 ** 32 - 1} whole placeholder={t("any")} />
        </div>
        <Hint>
          {t("jobs-seed-help")} {list && t("jobs-seed-present", { seed: `${list.seed}` })}
        </Hint>
      </Form>
      {list && may(railway.me, "dispatcher") && (
        <Button
          class="quiet warning"
          onPress={() => confirmThen(t("clear"), t("jobs-clear-warning"), () => order({ type: "clearJobs" }))}
        >
          {t("jobs-clear")}
        </Button>
      )}
    </Panel>
  );
}
