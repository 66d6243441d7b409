// Says what the tool in hand wants pointed at, and offers the way out.

import type { Pointer, Tool } from "../state/pointer";
import { button, el, fill } from "./dom";

export function prompt(pointer: Pointer): HTMLElement {
  const bar = el("div", { className: "prompt panel", role: "status" });
  let shown: Tool | undefined;
  pointer.subscribe(() => {
    const { tool } = pointer;
    if (tool === shown) return;
    shown = tool;
    const options = Object.entries(tool?.options ?? {}).map(([label, run]) => button(label, () => pointer.work(run)));
    const cancel = button("Cancel", () => pointer.hold(undefined));
    fill(bar, ...(tool ? [el("strong", {}, tool.prompt), ...options, cancel] : []));
  });
  return bar;
}
