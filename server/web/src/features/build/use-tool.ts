// For a button that takes up a fresh tool, shows that this is in hand, and puts it down again.

import type { Tool } from "../../model/pointer";
import { t } from "../../text/messages";
import { useUpdates } from "../../ui/hooks";
import { useLayout } from "../context";

export function useTool(make: () => Tool) {
  const { pointer, builder } = useLayout();
  useUpdates(pointer);
  const { name } = make();
  const isHeld = pointer.held !== undefined && pointer.held.name === name;
  const onPress = () => {
    builder.dismiss();
    pointer.hold(isHeld ? undefined : make());
  };
  return { label: name ? t(name) : "", "aria-pressed": isHeld, onPress };
}
