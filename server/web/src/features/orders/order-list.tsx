// Orders as their dispatcher sees them.

import { obstacleName } from "../../model/words/names";
import { orderProgress, orderText } from "../../model/words/orders";
import type { Order } from "../../protocol";
import { may } from "../../protocol/roles";
import { dotted, t } from "../../text/messages";
import { Button } from "../../ui/buttons";
import { List, Row } from "../../ui/lists";
import { useLayout } from "../context";

export function OrderList({ orders }: { orders: Order[] }) {
  const { session, railway } = useLayout();
  return (
    <List items={orders}>
      {(order) => {
        const train = obstacleName(railway, order.train) ?? t("another-train");
        const name = t("order-for", { number: `${order.number}`, train });
        const remark = dotted(orderText(railway, order), order.note, orderProgress(order));
        return (
          <Row key={order.number} name={name} remark={remark} alarming={order.status === "overrun"}>
            {may(railway.me, "dispatcher") && (
              <Button
                aria-label={t("order-cancel-it", { name })}
                onPress={() => session.order({ type: "cancelOrder", train: order.train })}
              >
                {t("order-cancel")}
              </Button>
            )}
          </Row>
        );
      }}
    </List>
  );
}
