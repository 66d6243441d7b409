// Says what the tool in hand wants pointed at, and offers the way out.

import type { Pointer, Tool } from "../state/pointer";
import { button, el, fill, setText } from "./dom";

export function prompt(pointer: Pointer): HTMLElement {
  const bar = el("div", { className: "prompt panel", role: "status" });
  const words = el("strong");
  let shown: [Tool | undefined, Tool["options"]] = [undefined, undefined];
  pointer.subscribe(() => {
    const { held: tool } = pointer;
    setText(words, tool?.prompt ?? "");
    if (tool === shown[0] && tool?.options === shown[1]) return;
    shown = [tool, tool?.options];
    const options = Object.entries(tool?.options ?? {}).map(([label, run]) => button(label, () => pointer.work(run)));
    const cancel = button(tool?.repeats ? "Done" : "Cancel", () => pointer.hold(undefined));
    fill(bar, ...(tool ? [words, ...options, cancel] : []));
  });
  return bar;
}
