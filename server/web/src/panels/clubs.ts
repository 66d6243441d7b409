// The administrator's list of clubs, and what a club sees of itself.

import { Api } from "../network/api";
import { founderToken } from "../network/keyring";
import type { Club, QuotaChange } from "../protocol";
import { counted } from "../state/words";
import { confirmThen, form, openDialog, section } from "./dialog";
import { box, button, el, field, fill, hint, row } from "./dom";
import { saveFile } from "./export";
import { sharedLink } from "./share";
import { attempt } from "./toasts";

type Refresh = () => Promise<void>;

const QUOTAS = [
  ["layouts", "Layouts"],
  ["pieces", "Pieces on each"],
  ["axles", "Axles on each"],
  ["connections", "Connections to each"],
] as const;

export function clubsButton(isAdministrator: boolean): HTMLElement {
  const api = new Api(founderToken());
  return isAdministrator
    ? button("Clubs", () => openClubs(api))
    : button("Your club", () => attempt(() => openOwnClub(api)));
}

function usage({ layouts, quota }: Club): string {
  const each = `${counted(quota.pieces, "piece")}, ${counted(quota.axles, "axle")} and ${counted(quota.connections, "connection")}`;
  return `${layouts.length} of ${counted(quota.layouts, "layout")}, each with up to ${each}`;
}

async function openOwnClub(api: Api): Promise<void> {
  const club = await api.club((await api.me()).club ?? "");
  openDialog(club.id, hint(usage(club)), exportButton(api, club));
}

function exportButton(api: Api, { id }: Club): HTMLElement {
  return button("Export everything", () => attempt(async () => saveFile(await api.exportClub(id), `${id}.zip`)));
}

function openClubs(api: Api): void {
  const list = el("ul", { className: "or-none" });
  const clubRow = (club: Club) => {
    const manage = button("Manage", () => openClub(api, club, refresh));
    manage.ariaLabel = `Manage ${club.id}`;
    return row(club.id, usage(club), manage);
  };
  const refresh = async () => fill(list, ...(await api.clubs()).map(clubRow));
  const id = el("input", { required: true, pattern: "[\\w\\-]{1,64}", title: "Letters, digits, _ and -" });
  const add = async () => {
    const { token } = await api.setClub(id.value, {});
    if (!token) throw new Error(`there is already a club ${id.value}`);
    showToken(id.value, token);
    await refresh();
  };
  openDialog("Clubs", list, section("A new club", form("Add club", add, field("Short name", id))));
  void attempt(refresh);
}

function openClub(api: Api, club: Club, refresh: Refresh): void {
  const finish = async (request: Promise<unknown>) => {
    await request;
    dialog.close();
    await refresh();
  };
  const inputs = QUOTAS.map(([key, label]) => {
    const input = el("input", { type: "number", required: true, min: "0", value: `${club.quota[key]}` });
    return { key, input, element: field(label, input) };
  });
  const change = (): QuotaChange => Object.fromEntries(inputs.map(({ key, input }) => [key, input.valueAsNumber]));
  const renew = async () => showToken(club.id, (await api.renewClubToken(club.id)).token);
  const askToRenew = () => confirmThen("Replace", `${club.id} is shut out until you give it the new link.`, renew);
  const askToErase = () =>
    confirmThen("Erase", `${club.id} will be gone for good, with ${counted(club.layouts.length, "layout")}.`, () =>
      finish(api.eraseClub(club.id)),
    );
  const dialog = openDialog(
    club.id,
    form("Save", () => finish(api.setClub(club.id, change())), ...inputs.map(({ element }) => element)),
    box(
      "choices",
      button("New token", askToRenew),
      exportButton(api, club),
      button("Erase club", askToErase, "warning"),
    ),
  );
}

function showToken(club: string, token: string): void {
  const link = `${location.origin}${location.pathname}#${new URLSearchParams({ token })}`;
  openDialog(`The link for ${club}`, sharedLink(link), hint("It holds the club's token, and is shown only once."));
}
