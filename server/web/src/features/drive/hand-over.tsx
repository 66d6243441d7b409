// Gives a train to another driver who is here. A dispatcher may give anybody's, or take it.

import { memberName, trainName } from "../../model/words/names";
import { may } from "../../protocol/roles";
import { t } from "../../text/messages";
import { Button } from "../../ui/buttons";
import { List, Row } from "../../ui/lists";
import { Panel, useClose } from "../../ui/panels";
import { useLayout } from "../context";

export function HandOver({ id }: { id: string }) {
  const [{ session, railway }, close] = [useLayout(), useClose()];
  const train = railway.trains.get(id);
  const others = [...railway.present.values()].filter((member) => may(member, "driver") && member.id !== train?.driver);
  const give = async (to: string) => (await session.order({ type: "handOver", train: id, to })) && close();
  return (
    <Panel title={t("hand-over", { train: train ? trainName(railway, train) : t("some-train") })}>
      <List items={others} none={t("hand-over-nobody")}>
        {(member) => (
          <Row key={member.id} name={memberName(member)} remark={t(`role-${member.role}`)}>
            <Button onPress={() => give(member.id)}>{t(member.id === railway.me?.id ? "take-it" : "give")}</Button>
          </Row>
        )}
      </List>
    </Panel>
  );
}
