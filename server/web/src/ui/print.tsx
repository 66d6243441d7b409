// Prints something other than the screen. It is part of the same document, since the page's policy allows no frames.

import { type ComponentChildren, render } from "preact";
import "./print.css";

/** Each `article` is a sheet. */
export function print(sheets: ComponentChildren): void {
  document.querySelector(".printout")?.remove();
  const holder = Object.assign(document.createElement("div"), { className: "printout" });
  render(sheets, holder);
  document.body.append(holder);
  // A phone may read the document after `print` has returned, so it stays until the member is back.
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => holder.remove(), { once: true });
  window.print();
}
