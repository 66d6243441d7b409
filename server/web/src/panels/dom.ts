// Building blocks for panels. Strings become text nodes and never markup, so names and chat stay text.

import { inkOn } from "../state/vehicles";
import { type IconName, icon } from "./icons";

export type Child = Node | string | false | null | undefined;

type Tag = keyof HTMLElementTagNameMap;
type Properties<T extends Tag> = Partial<Omit<HTMLElementTagNameMap[T], "innerHTML" | "outerHTML" | "style">>;

export function el<T extends Tag>(tag: T, properties: Properties<T> = {}, ...children: Child[]) {
  const element = Object.assign(document.createElement(tag), properties) as HTMLElementTagNameMap[T];
  fill(element, ...children);
  return element;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

export function box(className: string, ...children: Child[]): HTMLDivElement {
  return el("div", { className }, ...children);
}

export function hint(text: string): HTMLParagraphElement {
  return el("p", { className: "hint" }, text);
}

export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return el("button", { type: "button", className, onclick }, label);
}

/** A button with a picture and a caption. Narrow screens may hide the caption, so it is the button's label too. */
export function iconButton(name: IconName, label: string, onclick: () => void, className = ""): HTMLButtonElement {
  const caption = el("span", { className: "caption" }, label);
  return el("button", { type: "button", className, ariaLabel: label, title: label, onclick }, icon(name), caption);
}

/** A button that lets the member choose files. */
export function fileButton(label: string, onFiles: (files: File[]) => unknown): HTMLButtonElement {
  const chooser = el("input", { type: "file", multiple: true });
  chooser.onchange = () => {
    const files = [...(chooser.files ?? [])];
    chooser.value = "";
    if (files.length > 0) onFiles(files);
  };
  return iconButton("upload", label, () => chooser.click(), "dropzone");
}

export function field(label: string, control: HTMLElement): HTMLLabelElement {
  control.ariaLabel = label;
  return el("label", { className: "field" }, el("span", {}, label), control);
}

export function select<Value>(choices: readonly (readonly [Value, string])[], chosen: Value) {
  const options = choices.map(([value, label]) => el("option", { selected: value === chosen }, label));
  const element = el("select", {}, ...options);
  return { element, value: () => choices[element.selectedIndex]?.[0] ?? chosen };
}

export function toggle(label: string, checked: boolean, onChange: (input: HTMLInputElement) => void): HTMLElement {
  const input = el("input", { type: "checkbox", role: "switch", checked, onchange: () => onChange(input) });
  return el("label", { className: "toggle" }, el("span", {}, label), input);
}

/** A line of a list: a name over a remark, then what can be done about it. */
export function row(name: string, remark: string, ...actions: Child[]): HTMLLIElement {
  return el("li", { className: "row" }, box("about", el("strong", {}, name), el("small", {}, remark)), ...actions);
}

/** A patch of a vehicle's colour, given as `#rrggbb`. */
export function swatch(colour: string, text: string): HTMLElement {
  const element = el("span", { className: "swatch" }, text);
  Object.assign(element.style, { background: colour, color: inkOn(colour) });
  return element;
}

/** For what is shown again at every frame: an unchanged text must not disturb the layout or a screen reader. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function setAttribute(element: Element, name: string, value: string | boolean): void {
  if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
}
