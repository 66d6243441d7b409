// Links to a layout, and going where they lead. Their secrets are in the fragment, which no server or log is sent.

import { signal } from "@preact/signals";
import { t } from "../text/messages";

export interface Link {
  layout?: string;
  token?: string;
  invite?: string;
  /** The single-use secret of a sign-in link. */
  device?: string;
}

/** Where the page is to be. Setting it leaves the present screen. */
export const destination = signal<Link>({});

export function go(link: Link): void {
  // The entry that is being left may hold a secret, which Back must not bring up again.
  history.replaceState(null, "");
  history.pushState(null, "", addressOf(link.layout));
  destination.value = link;
}

/** Reads a whole address, or its fragment with the `#`. */
function parseLink(address: string): Link {
  const fields = new URLSearchParams(address.split("#")[1]);
  const field = (name: string) => fields.get(name)?.trim() || undefined;
  return { layout: field("layout"), token: field("token"), invite: field("invite"), device: field("device") };
}

/** Reads what a member pasted on a page of `host`: a link with or without its scheme, or a bare token for `layout`. */
export function parsePasted(text: string, host: string, layout: string | undefined): Link {
  const pasted = text.trim();
  const [, address] = pasted.match(/^(?:https?:\/\/)?([^/#\s]*)[^#\s]*#(?:layout|token|invite|device)=/i) ?? [];
  if (address === undefined) return /^https?:/i.test(pasted) ? { layout } : { layout, token: pasted };
  // Its secret is not for this server to see.
  if (address && address.toLowerCase() !== host) throw new Error(t("link-elsewhere"));
  return parseLink(pasted);
}

export function addressOf(layout: string | undefined): string {
  return layout === undefined ? location.pathname : `${location.pathname}#${new URLSearchParams({ layout })}`;
}

/** Goes where the address bar says, and clears its secrets before anybody can copy or bookmark them. */
export function followAddress(): void {
  const link = parseLink(location.hash);
  // These stay in the history entry's state, so that a reload before joining does not lose them.
  link.invite ??= history.state?.invite;
  link.device ??= history.state?.device;
  history.replaceState({ invite: link.invite, device: link.device }, "", addressOf(link.layout));
  destination.value = link;
}
