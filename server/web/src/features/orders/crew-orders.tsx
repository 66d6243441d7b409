// The orders of the trains that this member crews, under the railway. Their code is fetched with the first of them.

import { useEffect } from "preact/hooks";
import { isCrewOf, watchOrders } from "../../model/driving/order-notices";
import { useUpdates } from "../../ui/hooks";
import { lazy } from "../../ui/lazy";
import { toast } from "../../ui/toasts";
import { useLayout } from "../context";

const OrderNote = lazy(async () => (await import("./order-note")).OrderNote);

/** On, off and on again, in milliseconds. */
const BUZZ = [200, 100, 200];

/** While a phone has no room for them, the crew is still told of new ones. */
export function CrewOrders({ squeezed }: { squeezed: boolean }) {
  const { session, railway, controls } = useLayout();
  useUpdates(controls);
  useEffect(
    () =>
      watchOrders(session.railway, controls, ({ kind, text }) => {
        toast(text, kind === "overrun" ? "refusal" : "notice");
        // A browser complains of a buzz on a page that has never been touched.
        if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(BUZZ);
      }),
    [],
  );
  if (squeezed) return null;
  const picked = controls.train?.id;
  const orders = [...railway.signalling.orders.values()].filter(
    ({ train, acknowledged }) => train === picked || (!acknowledged && isCrewOf(railway, train, picked)),
  );
  return (
    <>
      {orders.map((order) => (
        <OrderNote key={order.number} order={order} />
      ))}
    </>
  );
}
