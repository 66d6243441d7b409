// Links to a layout. Their secrets are in the fragment, which a browser sends to no server and no log.

export interface Link {
  layout?: string;
  token?: string;
  invite?: string;
}

/** Leaves the present screen for wherever a link leads. */
export type Go = (link: Link) => void;

/** Reads a whole address, or its fragment with the `#`. */
function parseLink(address: string): Link {
  const fields = new URLSearchParams(address.split("#")[1]);
  const field = (name: string) => fields.get(name)?.trim() || undefined;
  return { layout: field("layout"), token: field("token"), invite: field("invite") };
}

/** Reads what a member pasted: a link, or a bare token for the given layout. */
export function parsePasted(text: string, layout: string | undefined): Link {
  const pasted = text.trim();
  if (!/^https?:\/\//i.test(pasted)) return { layout, token: pasted };
  // Its secret is not for this server to see.
  if (new URL(pasted).origin !== location.origin) throw new Error("that link is for another address; open it instead");
  return parseLink(pasted);
}

export function addressOf(layout: string | undefined): string {
  return layout === undefined ? location.pathname : `${location.pathname}#${new URLSearchParams({ layout })}`;
}

/** Reads the address bar and clears its secrets, before anybody can copy or bookmark them. */
export function takeLink(): Link {
  const link = parseLink(location.hash);
  // An invitation stays in the history entry's state, so that a reload before joining does not lose it.
  link.invite ??= history.state?.invite;
  history.replaceState({ invite: link.invite }, "", addressOf(link.layout));
  return link;
}
