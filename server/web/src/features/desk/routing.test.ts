import { signal } from "@preact/signals";
import { expect, test } from "vitest";
import { sampleRailway } from "../../model/railway/samples";
import type { Session } from "../../model/session/session";
import { Toasts, toast } from "../../ui/toasts";
import { Routing } from "./routing";

test.each([
  ["refusal", false],
  ["notice", true],
] as const)("after the next tap, a %s is still shown: %s", (kind, stays) => {
  toast("Some words", kind);
  new Routing({} as Session, sampleRailway(), signal()).tap({ kind: "spot", id: "mill" });
  expect(Boolean(Toasts().props.children)).toBe(stays);
});
