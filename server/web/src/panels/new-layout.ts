// Makes a layout with no track, and goes there to build.

import type { Mode } from "../building/builder";
import { rememberMode } from "../building/workshop";
import { Api } from "../network/api";
import { founderToken } from "../network/keyring";
import type { Go } from "../network/link";
import { freeId, freeName } from "../state/words";
import { form, openDialog } from "./dialog";
import { box, el, field, iconButton } from "./dom";
import { attempt } from "./toasts";

export function mayCreateLayouts(): boolean {
  return founderToken() !== undefined;
}

/** The name is numbered if it is taken. */
export async function createEmptyLayout(wanted: string, mode: Mode, go: Go): Promise<void> {
  const api = new Api(founderToken());
  const layouts = await api.layouts();
  const name = freeName(wanted, new Set(layouts.map(({ name }) => name)));
  const { club } = await api.me();
  // A club cannot see which ids others have taken.
  const layout = freeId(
    club ? `${club} ${name}` : name,
    layouts.map(({ id }) => id),
  );
  await api.upload(layout, { version: 1, name, look: mode === "toy" ? "toy" : undefined, pieces: [] });
  rememberMode(layout, mode);
  go({ layout });
}

export function newLayoutButtons(go: Go): HTMLElement {
  const ask = () => {
    const name = el("input", { required: true, maxLength: 60, autofocus: true });
    openDialog(
      "New layout",
      form("Create", () => createEmptyLayout(name.value.trim(), "build", go), field("Name", name)),
    );
  };
  return box(
    "choices",
    iconButton("build", "New empty layout", ask),
    iconButton("toy", "New toy layout", () => attempt(() => createEmptyLayout("Toy railway", "toy", go))),
  );
}
