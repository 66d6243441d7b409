// The work that was left out of a session or a switch list, and why.

import { notDealtName, reasonText } from "../../model/words/operations";
import type { NotDealt } from "../../protocol";
import { t } from "../../text/messages";
import { Folded, List, Row } from "../../ui/lists";
import { useLayout } from "../context";

export function NotDealtList({ items = [] }: { items?: NotDealt[] }) {
  const { railway } = useLayout();
  if (items.length === 0) return null;
  return (
    <Folded title={`${t("not-dealt")} (${items.length})`}>
      <List items={[...items.entries()]}>
        {([index, item]) => (
          <Row key={index} name={notDealtName(railway, item) || t("gone-service")} remark={reasonText(item.reason)} />
        )}
      </List>
    </Folded>
  );
}
