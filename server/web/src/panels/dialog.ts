// Modal dialogs and forms. The browser's own dialog keeps the focus inside and closes on Escape.

import type { Change, Railway } from "../state/railway";
import { box, button, type Child, el, field, iconButton } from "./dom";
import { attempt } from "./toasts";

export function openDialog(title: string, ...content: Child[]): HTMLDialogElement {
  const close = iconButton("close", "Close", () => dialog.close(), "quiet bare");
  const header = el("header", {}, el("h2", {}, title), close);
  const dialog = el("dialog", { ariaLabel: title, onclose: () => dialog.remove() }, header, box("stack", ...content));
  // The dialog's own box is covered by its children, so this is a press on the backdrop.
  dialog.addEventListener("pointerdown", ({ target }) => target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialogs(): void {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** Calls `show` now, and for as long as the dialog is open after a welcome or one of these changes. */
export function keepShowing(dialog: HTMLDialogElement, railway: Railway, on: Change["type"][], show: () => unknown) {
  const unsubscribe = railway.subscribe(
    ({ type }) => dialog.open && (type === "welcome" || on.includes(type)) && show(),
  );
  dialog.addEventListener("close", unsubscribe);
  show();
}

/** `give` resolves to whether the name, which may be empty, was accepted. */
export function askName(title: string, value: string | undefined, give: (name: string) => Promise<boolean>): void {
  const name = el("input", { value: value ?? "", maxLength: 60, autofocus: true });
  const save = async () => (await give(name.value.trim())) && dialog.close();
  const dialog = openDialog(title, form("Save", save, field("Name", name)));
}

/** Asks before something that cannot be undone. */
export function confirmThen(verb: string, consequence: string, action: () => Promise<unknown>): void {
  const proceed = () => {
    dialog.close();
    void attempt(action);
  };
  const cancel = button("Cancel", () => dialog.close());
  const choices = box("buttons", cancel, button(verb, proceed, "danger"));
  const dialog = openDialog(`${verb}?`, el("p", {}, consequence), choices);
}

/** A form that cannot be sent twice at once, and that shows why it failed. */
export function form(verb: string, action: () => Promise<unknown>, ...fields: Child[]): HTMLFormElement {
  const submit = el("button", { className: "primary" }, verb);
  const onsubmit = async (event: SubmitEvent) => {
    event.preventDefault();
    if (submit.ariaDisabled) return;
    submit.ariaDisabled = "true";
    await attempt(action);
    submit.ariaDisabled = null;
  };
  return el("form", { onsubmit }, ...fields, submit);
}

export function section(title: string, ...content: Child[]): HTMLElement {
  return el("section", { className: "stack" }, el("h3", {}, title), ...content);
}
