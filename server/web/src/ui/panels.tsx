// Panels: every list, form and question. They form one stack, of which the top is shown in a place of its own beside or
// below the railway. So a panel never covers anything.

import { computed, signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { createContext } from "preact";
import { useContext, useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../text/messages";
import { IconButton } from "./buttons";
import { Toasts } from "./toasts";

interface Options {
  /** Lets a button show that its panel is open. */
  name?: string;
  /** Whether it is read while driving, and so leaves the focus and the keys where they are. */
  passive?: boolean;
}

interface Entry extends Options {
  key: number;
  content: ComponentChildren;
  opener: Element | null;
}

const stack = signal<Entry[]>([]);
const EntryContext = createContext<Entry | undefined>(undefined);
let [opened, isInUse] = [0, false];

export const hasPanel = computed(() => stack.value.length > 0);
/** The name of the panel at the bottom of the stack. */
export const firstPanel = computed(() => stack.value[0]?.name);

/** On top of those that are open, which come back as they were. */
export function openPanel(content: ComponentChildren, options: Options = {}): void {
  isInUse = true;
  stack.value = [...stack.value, { ...options, key: opened++, content, opener: document.activeElement }];
}

/** In place of those that are open. */
export function showPanel(content: ComponentChildren, options: Options = {}): void {
  const opener = stack.value[0]?.opener ?? document.activeElement;
  isInUse = true;
  stack.value = [{ ...options, key: opened++, content, opener }];
}

export function togglePanel(content: ComponentChildren, options: Options & { name: string }): void {
  if (firstPanel.value === options.name) closePanels();
  else showPanel(content, options);
}

export function closePanels(): void {
  closeFrom(stack.value[0]);
}

/** Says whether there was one. */
export function closeTopPanel(): boolean {
  const top = stack.value.at(-1);
  closeFrom(top);
  return top !== undefined;
}

function closeFrom(entry: Entry | undefined): void {
  const index = entry ? stack.value.indexOf(entry) : -1;
  if (index < 0) return;
  stack.value = stack.value.slice(0, index);
  // The opener may be hidden until the next rendering.
  if (isInUse) setTimeout(() => document.activeElement === document.body && (entry?.opener as HTMLElement)?.focus?.());
}

/** Gives what closes the panel in which it is called, and those above it. */
export function useClose(): () => void {
  const entry = useContext(EntryContext);
  return () => closeFrom(entry);
}

/** Whether the member was last busy in a panel, so that what they type is not meant for a train. */
export function panelHasKeys(): boolean {
  const top = stack.value.at(-1);
  return top !== undefined && !top.passive && isInUse;
}

/** Where the panels are shown. */
export function PanelDock() {
  useEffect(() => {
    const note = ({ target }: Event) => {
      isInUse = target instanceof Element && target.closest(".dock") !== null;
    };
    const listening = new AbortController();
    for (const type of ["pointerdown", "focusin"])
      addEventListener(type, note, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, []);
  if (!hasPanel.value) return null;
  return (
    <div class="dock">
      {stack.value.map((entry) => (
        <EntryContext.Provider key={entry.key} value={entry}>
          {entry.content}
        </EntryContext.Provider>
      ))}
    </div>
  );
}

interface PanelProps {
  title: string;
  class?: string;
  /** Buttons beside the title. */
  tools?: ComponentChildren;
  children?: ComponentChildren;
}

export function Panel({ title, class: kind = "", tools, children }: PanelProps) {
  const [entry, element] = [useContext(EntryContext), useRef<HTMLElement>(null)];
  const [isFirst, isTop] = [entry === stack.value[0], entry === stack.value.at(-1)];
  useLayoutEffect(() => {
    if (entry?.passive) return;
    // A phone's keyboard would hide the panel before it has been read.
    const field =
      matchMedia("(pointer: fine)").matches && element.current?.querySelector<HTMLInputElement>("[autofocus]");
    (field || element.current)?.focus();
    if (field) field.select();
  }, []);
  return (
    <section ref={element} class={`panel ${kind}`} role="dialog" aria-label={title} tabIndex={-1} hidden={!isTop}>
      <header>
        {!isFirst && (
          <IconButton icon="previous" label={t("go-back")} caption={false} class="quiet" onPress={closeTopPanel} />
        )}
        <h2>{title}</h2>
        {tools}
        <IconButton icon="close" label={t("close")} caption={false} class="quiet" onPress={closePanels} />
      </header>
      {isTop && <Toasts />}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it */}
      <div class="content" tabIndex={0}>
        {children}
      </div>
    </section>
  );
}
