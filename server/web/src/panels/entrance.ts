// The screens before a layout: the lobby, and an invitation's welcome.

import { Api } from "../network/api";
import { keepToken } from "../network/keyring";
import type { Go } from "../network/link";
import type { InvitationPreview } from "../protocol";
import { recall, remember } from "../state/storage";
import { form } from "./dialog";
import { box, type Child, el, field, hint } from "./dom";
import { layoutList } from "./layouts";

export function entrance(title: string, ...content: Child[]): HTMLElement {
  const brand = el("p", { className: "brand" }, "Highball");
  return el("main", { className: "entrance" }, box("card panel stack", brand, el("h1", {}, title), ...content));
}

export function lobby(go: Go, wanted: string | undefined, notice: string | undefined): HTMLElement {
  const lead = notice
    ? el("p", { className: "warning", role: "alert" }, notice)
    : hint("Choose a layout, or paste the link that you were sent.");
  return entrance("A model railway to share", lead, layoutList(go, wanted));
}

export function invitation(go: Go, secret: string, { layout, layoutName, role }: InvitationPreview): HTMLElement {
  const value = recall("name") ?? "";
  const name = el("input", { value, required: true, maxLength: 60, autocomplete: "name", autofocus: true });
  const join = async () => {
    const { token } = await new Api().accept(secret, name.value.trim());
    keepToken(layout, token);
    remember("name", name.value.trim());
    go({ layout });
  };
  const lead = hint(`You are invited as ${role === "owner" ? "an" : "a"} ${role}.`);
  return entrance(layoutName ?? layout, lead, form("Join", join, field("Your name", name)));
}
