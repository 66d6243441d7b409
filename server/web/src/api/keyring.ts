// The sign-ins that this browser holds. The server keeps them for it in cookies, which outlast a browser's clean-up of
// what scripts have stored. One that a server does not know is kept all the same: it may be the wrong server.

import { signal } from "@preact/signals";
import type { Identity } from "../protocol";
import { recall, remember } from "../settings/storage";
import { Api, unlessRefused } from "./client";

export interface SignIn extends Identity {
  token: string;
}

/** Where release 764a9bf kept tokens, as a query string. */
const STORAGE_KEY = "tokens";
/** With more tokens than this, those that the server does not know make room. */
const CROWDED = 30;

/** Those that the server knows, oldest first. */
export const signIns = signal<SignIn[]>([]);

const server = new Api();
/** For a browser that refuses cookies, until the tab closes. */
const inMemory = new Set<string>();
let lastChange: Promise<unknown> = Promise.resolve();

/** Two changes at once could each make a device of the same token, or renew a cookie that has just been forgotten. */
function inTurn<Result>(change: () => Promise<Result>): Promise<Result> {
  const done = lastChange.then(change);
  lastChange = done.catch(() => undefined);
  return done;
}

export function isSameMember(one: Identity, other: Identity): boolean {
  return one.member.id === other.member.id && one.layout === other.layout && one.club === other.club;
}

export const keepToken = (token: string) => inTurn(() => keep(token));
/** For a token that cannot be had again. If its cookie cannot be set now, the next refresh sets it. */
export const holdToken = (token: string) => keepToken(token).catch(() => undefined);
export const forgetToken = (token: string) => inTurn(() => forget(token));

async function keep(token: string): Promise<void> {
  inMemory.add(token);
  await unlessRefused(server.call("POST /sign-ins", { body: { keep: token } }));
}

async function forget(token: string): Promise<void> {
  inMemory.delete(token);
  signIns.value = signIns.value.filter((signIn) => signIn.token !== token);
  await unlessRefused(server.call("POST /sign-ins", { body: { forget: token } }));
}

/** Asking for them also renews their cookies. */
async function keptTokens(): Promise<string[]> {
  return (await unlessRefused(server.call("POST /sign-ins", { body: {} }))) ?? [];
}

export function refreshSignIns(): Promise<void> {
  return inTurn(async () => {
    await takeOverStoredTokens();
    const kept = await keptTokens();
    for (const token of inMemory) if (!kept.includes(token)) await keep(token);
    const tokens = [...new Set([...kept, ...inMemory])];
    const found = await Promise.all(tokens.map(identify));
    signIns.value = found.filter((signIn) => signIn?.device !== undefined) as SignIn[];
    // A server that knows none of them may be the wrong one.
    let excess = found.some(Boolean) ? tokens.length - CROWDED : 0;
    for (const [index, token] of tokens.entries()) {
      const signIn = found[index];
      // One whose member was known already, or that has been swapped for a device's, is no longer needed.
      const isSpare = signIn ? !signIn.device && (await add(signIn)).token !== token : excess-- > 0;
      if (isSpare) await forget(token);
    }
  });
}

/** Gives nothing if the server does not know the token. */
export function signInWith(token: string): Promise<SignIn | undefined> {
  return inTurn(async () => {
    const signIn = await identify(token);
    return signIn && add(signIn);
  });
}

/** Uses up the secret of a sign-in link, and gives this device's token. */
export async function acceptLink(secret: string): Promise<string> {
  const { default: Bowser } = await import("bowser");
  const { browser, os } = Bowser.parse(navigator.userAgent);
  const name = [browser.name, os.name].filter(Boolean).join(", ") || undefined;
  return (await server.call("POST /devices/accept", { body: { secret, name } })).token;
}

export async function signOut({ token, device }: SignIn): Promise<void> {
  if (device) await unlessRefused(new Api(token).call("DELETE /me/devices/{device}", { device }));
  await forgetToken(token);
}

/** A member's own token is swapped for a device's, so that this browser is in their list and can be revoked. */
async function add(given: SignIn): Promise<SignIn> {
  const known = signIns.value.find((signIn) => isSameMember(signIn, given));
  if (known) return known;
  const link = !given.device && (await unlessRefused(new Api(given.token).call("POST /me/devices", { body: {} })));
  const token = link && (await unlessRefused(acceptLink(link.secret)));
  const signIn = (token && (await identify(token))) || given;
  await keep(signIn.token);
  signIns.value = [...signIns.value, signIn];
  return signIn;
}

async function identify(token: string): Promise<SignIn | undefined> {
  // Anything else cannot even be put in a header.
  const identity = /^[!-~]+$/.test(token) ? await unlessRefused(new Api(token).call("GET /me")) : undefined;
  return identity && { ...identity, token };
}

/** They stay in storage unless the browser has taken their cookies. */
async function takeOverStoredTokens(): Promise<void> {
  const stored = [...new URLSearchParams(recall(STORAGE_KEY)).values()];
  if (stored.length === 0) return;
  for (const token of stored) await keep(token);
  const kept = await keptTokens();
  if (stored.every((token) => kept.includes(token))) remember(STORAGE_KEY, undefined);
}
