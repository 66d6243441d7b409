// Gives a train to another driver who is here. A dispatcher may give anybody's, or take it.

import type { Session } from "../network/session";
import type { Member, TrainState } from "../protocol";
import { may } from "../state/roles";
import { trainName } from "../state/words";
import { keepShowing, openDialog } from "./dialog";
import { button, el, fill, hint, row } from "./dom";

export function openHandOver(session: Session, train: TrainState): void {
  const { railway } = session;
  const list = el("ul");
  const dialog = openDialog(`Hand over ${trainName(train)}`, list);
  const offer = ({ id, name, role }: Member) => {
    const give = async () => (await session.order({ type: "handOver", train: train.id, to: id })) && dialog.close();
    const own = id === railway.me?.id;
    return row(own ? `${name} (you)` : name, role, button(own ? "Take it" : "Give", give, own ? "primary" : ""));
  };
  keepShowing(dialog, railway, ["memberArrived", "memberLeft", "memberChanged", "driverChanged"], () => {
    const { driver } = railway.trains.get(train.id) ?? train;
    const others = [...railway.present.values()].filter((member) => may(member, "driver") && member.id !== driver);
    fill(list, ...others.map(offer), others.length === 0 && el("li", {}, hint("No other driver is here just now.")));
  });
}
