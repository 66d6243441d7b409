// Buttons. If what a press starts fails, the reason is shown.

import { useSignal } from "@preact/signals";
import type { ButtonHTMLAttributes, TargetedEvent } from "preact";
import { useRef } from "preact/hooks";
import type { IconName } from "./icon";
import { Icon } from "./icon";
import { attempt } from "./toasts";

type Native = Omit<ButtonHTMLAttributes<HTMLButtonElement>, "onClick" | "type" | "label" | "icon" | "class">;

export interface ButtonProps extends Native {
  class?: string;
  onPress?: () => unknown;
}

export function Button({ onPress, ...native }: ButtonProps) {
  return <button type="button" onClick={onPress && (() => attempt(onPress))} {...native} />;
}

/** It cannot be pressed again while it is at work. */
export function OnceButton({ onPress, ...rest }: ButtonProps) {
  const [isBusy, run] = useOnce(() => onPress?.());
  return <Button aria-disabled={isBusy} onPress={run} {...rest} />;
}

export function useOnce(action: () => unknown): [isBusy: boolean, run: () => Promise<void>] {
  const isBusy = useSignal(false);
  const run = async () => {
    if (isBusy.value) return;
    isBusy.value = true;
    await attempt(action);
    isBusy.value = false;
  };
  return [isBusy.value, run];
}

interface IconButtonProps extends ButtonProps {
  icon: IconName;
  label: string;
  /** What is written beside the picture, if not the label. */
  caption?: string | false;
}

/** Narrow screens may hide the caption, so the label is always its name. */
export function IconButton({ icon, label, caption = label, children, class: kind = "", ...rest }: IconButtonProps) {
  return (
    <Button aria-label={label} title={label} class={caption === false ? `bare ${kind}` : kind} {...rest}>
      <Icon name={icon} />
      {caption && <span class="caption">{caption}</span>}
      {children}
    </Button>
  );
}

/** The input stays in the document, or iOS may forget it while its picker is open. */
export function FileButton({ label, onFiles }: { label: string; onFiles: (files: File[]) => unknown }) {
  const input = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget }: TargetedEvent<HTMLInputElement>) => {
    const files = [...(currentTarget.files ?? [])];
    currentTarget.value = "";
    if (files.length > 0) void attempt(() => onFiles(files));
  };
  return (
    <>
      <IconButton icon="upload" label={label} class="dropzone" onPress={() => input.current?.click()} />
      <input ref={input} type="file" multiple hidden onChange={take} />
    </>
  );
}
