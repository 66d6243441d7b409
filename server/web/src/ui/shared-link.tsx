// Shows a secret link: as a QR code for a phone, and as text to copy.

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { encode } from "uqr";
import { t } from "../text/messages";
import { Button } from "./buttons";
import { Hint } from "./lists";
import { Panel } from "./panels";
import { toast } from "./toasts";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

interface LinkProps {
  title: string;
  link: string;
  terms?: string;
  children?: ComponentChildren;
}

export function LinkPanel({ title, link, terms, children }: LinkProps) {
  return (
    <Panel title={title}>
      <QrCode text={link} />
      <Copyable label={t("link")} text={link} />
      {terms && <Hint>{terms}</Hint>}
      {LOOPBACK.test(new URL(link).hostname) && <p class="warning">{t("link-only-here")}</p>}
      {children}
    </Panel>
  );
}

export function Copyable({ label, text }: { label: string; text: string }) {
  const input = useRef<HTMLInputElement>(null);
  const copy = async () => {
    input.current?.select();
    try {
      await navigator.clipboard.writeText(text);
      toast(t("copied"));
    } catch {
      // Over plain HTTP there is no clipboard, and only the old way works.
      toast(t(document.execCommand("copy") ? "copied" : "copy-by-hand"));
    }
  };
  return (
    <div class="inline">
      <input ref={input} value={text} readOnly aria-label={label} onFocus={() => input.current?.select()} />
      <Button class="primary" onPress={copy}>
        {t("copy")}
      </Button>
    </div>
  );
}

function QrCode({ text }: { text: string }) {
  const { size, data } = encode(text, { ecc: "M", border: 4 });
  const squares = data.flatMap((line, y) => line.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label={t("qr-code")}>
      <path d={squares.join("")} />
    </svg>
  );
}
