// The tokens that this browser holds: one for each layout, and perhaps the administrator's.

import { recall, remember } from "../state/storage";

const KEY = "tokens";
/** No layout can have this id. */
const EVERY_LAYOUT = "*";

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

/** The one kept for a layout itself. */
export function memberToken(layout: string): string | undefined {
  return read().get(layout);
}

/** The stronger first. */
export function tokensFor(layout: string): string[] {
  return [administratorToken(), memberToken(layout)].filter((token) => token !== undefined);
}

export function allTokens(): string[] {
  return [...read().values()];
}
