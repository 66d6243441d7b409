// Shows a secret link: as a QR code for a phone, and as text to copy.

import { encode } from "uqr";
import { box, button, el } from "./dom";
import { drawing } from "./icons";
import { toast } from "./toasts";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;
const ONLY_HERE = "This link works only on this computer. To let others in, start the server with --share.";

export function sharedLink(link: string): HTMLElement {
  const warning = LOOPBACK.test(new URL(link).hostname) && el("p", { className: "hint warning" }, ONLY_HERE);
  return box("stack", qrCode(link), copyable("Link", link), warning);
}

export function copyable(ariaLabel: string, value: string, className = ""): HTMLElement {
  const text = el("input", { value, readOnly: true, ariaLabel, className, onfocus: () => text.select() });
  const copier = button("Copy", () => copy(text), "primary");
  return box("inline", text, copier);
}

function qrCode(text: string): SVGElement {
  const { size, data } = encode(text, { ecc: "M", border: 4 });
  const squares = data.flatMap((line, y) => line.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
  const code = drawing(`0 0 ${size} ${size}`, "qr", squares.join(""));
  code.role = "img";
  code.ariaLabel = "QR code of the link";
  return code;
}

async function copy(text: HTMLInputElement): Promise<void> {
  text.select();
  try {
    await navigator.clipboard.writeText(text.value);
    toast("Copied");
  } catch {
    // Over plain HTTP there is no clipboard, and only the old way works.
    toast(document.execCommand("copy") ? "Copied" : "Copy the selected text");
  }
}
