// Sections, lists and their rows.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { t } from "../text/messages";
import { Button } from "./buttons";
import { inkOn } from "./colours";

type Children = { children?: ComponentChildren };

export function Section({ title, children }: Children & { title: string }) {
  return (
    <section class="stack">
      <h3>{title}</h3>
      {children}
    </section>
  );
}

export function Hint({ children }: Children) {
  return <p class="hint">{children}</p>;
}

export function Folded({ title, children }: Children & { title: string }) {
  return (
    <details>
      <summary>{title}</summary>
      <div class="stack">{children}</div>
    </details>
  );
}

interface ListProps<Item> {
  /** Undefined while they are on their way. */
  items: readonly Item[] | undefined;
  label?: string;
  /** What is said when there are none. */
  none?: string;
  children(item: Item): ComponentChildren;
}

/** A layout may have thousands of cars. */
const PAGE = 100;

export function List<Item>({ items, label, none = t("none-yet"), children }: ListProps<Item>) {
  const most = useSignal(PAGE);
  if (!items) return null;
  if (items.length === 0) return <Hint>{none}</Hint>;
  return (
    <>
      <ul class="list" aria-label={label}>
        {items.slice(0, most.value).map(children)}
      </ul>
      {items.length > most.value && (
        <Button onPress={() => (most.value += PAGE)}>{t("show-more", { count: items.length - most.value })}</Button>
      )}
    </>
  );
}

interface RowProps extends Children {
  name: string;
  remark?: string;
  colour?: string;
  alarming?: boolean;
}

/** A name over a remark, then what can be done about it. */
export function Row({ name, remark, colour, alarming, children }: RowProps) {
  return (
    <li class={alarming ? "row alarming" : "row"}>
      {colour && <Swatch colour={colour} />}
      <About name={name} remark={remark} />
      {children && <div class="actions">{children}</div>}
    </li>
  );
}

export function About({ name, remark }: { name: string; remark?: string }) {
  return (
    <span class="about">
      <strong>
        <bdi>{name}</bdi>
      </strong>
      {remark && <small>{remark}</small>}
    </span>
  );
}

/** A patch of a vehicle's colour, given as `#rrggbb`. */
export function Swatch({ colour, children, ...rest }: Children & { colour: string; class?: string; title?: string }) {
  return (
    <span {...rest} class={`swatch cut-short ${rest.class ?? ""}`} style={{ background: colour, color: inkOn(colour) }}>
      {children}
    </span>
  );
}
