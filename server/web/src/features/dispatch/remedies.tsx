// Says which trains are stuck and what would free them, with a button that does it.

import { obstacleName } from "../../model/words/names";
import { remediesOf, remedyCommand, remedyText, stuckText } from "../../model/words/remedies";
import type { Command, Remedy } from "../../protocol";
import { may } from "../../protocol/roles";
import { t } from "../../text/messages";
import { Button } from "../../ui/buttons";
import { confirmThen } from "../../ui/questions";
import { useLayout } from "../context";
import "./remedies.css";

export function Remedies() {
  const { session, railway } = useLayout();
  const carryOut = ({ kind, subject }: Remedy, command: Command) => {
    const [send, name] = [() => session.order(command), obstacleName(railway, subject) ?? t("some-train")];
    const status = railway.trains.get(subject)?.autopilot?.status ?? "finished";
    if (kind === "removeTrain") return confirmThen(t("remove"), t("train-remove-warning", { name }), send);
    if (kind !== "moveTrain" || status === "finished") return send();
    return confirmThen(t("remedy-do-moveTrain"), t("remedy-move-warning", { name }), send);
  };
  const remedies = remediesOf(railway);
  return (
    <div class="remedies" role="alert" hidden={remedies.length === 0}>
      {remedies.map((remedy) => {
        const command = may(railway.me, "dispatcher") && remedyCommand(railway, remedy);
        return (
          <div key={`${remedy.kind} ${remedy.subject}`}>
            <p>
              <strong>{stuckText(railway, remedy)}</strong> {remedyText(railway, remedy)}
            </p>
            {command && (
              <Button class="danger" onPress={() => carryOut(remedy, command)}>
                {t(`remedy-do-${remedy.kind}`)}
              </Button>
            )}
          </div>
        );
      })}
    </div>
  );
}
