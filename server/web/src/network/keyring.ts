// The tokens that this browser holds: one for each layout, and perhaps the administrator's and a club's.

import { recall, remember } from "../state/storage";

const KEY = "tokens";
/** No layout can have these ids. */
const EVERY_LAYOUT = "*";
export const CLUB_LAYOUTS = "+";

function read(): Map<string, string> {
  return new Map(new URLSearchParams(recall(KEY)));
}

function write(tokens: Iterable<[string, string]>): void {
  remember(KEY, new URLSearchParams([...tokens]).toString());
}

/** The administrator's token has no layout. */
export function keepToken(layout: string | null | undefined, token: string): void {
  write(read().set(layout ?? EVERY_LAYOUT, token));
}

export function forgetToken(token: string): void {
  write([...read()].filter(([, kept]) => kept !== token));
}

export function forgetAllTokens(): void {
  write([]);
}

export function administratorToken(): string | undefined {
  return read().get(EVERY_LAYOUT);
}

/** The stronger of those that create layouts. */
export function founderToken(): string | undefined {
  return administratorToken() ?? read().get(CLUB_LAYOUTS);
}

/** The one kept for a layout itself. */
export function memberToken(layout: string): string | undefined {
  return read().get(layout);
}

/** The stronger first. */
export function tokensFor(layout: string): string[] {
  return [founderToken(), memberToken(layout)].filter((token) => token !== undefined);
}

export function allTokens(): string[] {
  return [...read().values()];
}
