// The routes that are set, and then those that are queued.

import { queuedRouteText, routeName, routeText } from "../../model/words/schedules";
import { may } from "../../protocol/roles";
import { t } from "../../text/messages";
import { Button } from "../../ui/buttons";
import { List, Row } from "../../ui/lists";
import { useLayout } from "../context";

/** With `train`, only that train's. */
export function RouteList({ train }: { train?: string }) {
  const { session, railway } = useLayout();
  const { routes, queuedRoutes } = railway.signalling;
  const isWanted = (route: { train?: string | null }) => !train || route.train === train;
  const rows = [
    ...[...routes.values()].filter(isWanted).map((route) => ({
      id: route.id,
      name: routeName(railway, route),
      remark: routeText(route),
    })),
    ...queuedRoutes.filter(isWanted).map((route) => ({
      id: route.id,
      name: routeName(railway, route),
      remark: queuedRouteText(railway, route),
    })),
  ];
  return (
    <List items={rows}>
      {({ id, name, remark }) => (
        <Row key={id} name={name} remark={remark}>
          {may(railway.me, "dispatcher") && (
            <Button onPress={() => session.order({ type: "cancelRoute", route: id })}>{t("route-cancel")}</Button>
          )}
        </Row>
      )}
    </List>
  );
}
