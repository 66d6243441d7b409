// Makes the views' canvases.

import type { MessageId } from "../text/messages";
import { t } from "../text/messages";

/** With a `name`, it is a picture to a screen reader. */
export function makeCanvas(className: string, name?: MessageId): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement("canvas"), { className });
  if (name) Object.assign(canvas, { role: "img", ariaLabel: t(name) });
  return canvas;
}
