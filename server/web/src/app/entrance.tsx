// The screens before a layout: the lobby, an invitation's welcome, and a sign-in link's.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { Api } from "../api/client";
import { acceptLink, holdToken } from "../api/keyring";
import { go } from "../api/link";
import { useDrops } from "../features/files/drops";
import { memberName } from "../model/words/names";
import type { Identity, InvitationPreview } from "../protocol";
import { recall, remember } from "../settings/storage";
import { t } from "../text/messages";
import { TextField } from "../ui/fields";
import { Form } from "../ui/form";
import { lazy } from "../ui/lazy";
import { Hint } from "../ui/lists";
import { closeTopPanel, hasPanel, PanelDock } from "../ui/panels";
import { Toasts } from "../ui/toasts";
import { LanguageSelect } from "./settings";
import "./entrance.css";

const LayoutList = lazy(async () => (await import("./layout-list")).LayoutList);

/** A panel takes the card's place. */
export function Entrance({ title, children }: { title: string; children: ComponentChildren }) {
  useEffect(() => {
    const press = ({ key }: KeyboardEvent) => key === "Escape" && closeTopPanel();
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);
  return (
    <main class="entrance">
      <div class="card stack" hidden={hasPanel.value}>
        <p class="brand">Highball</p>
        <h1>{title}</h1>
        {!hasPanel.value && <Toasts />}
        {children}
        <LanguageSelect />
      </div>
      <PanelDock />
    </main>
  );
}

export function Lobby({ wanted, notice }: { wanted: string | undefined; notice: string | undefined }) {
  useDrops();
  return (
    <Entrance title={t("entry-title")}>
      {notice ? (
        <p class="warning" role="status">
          {notice}
        </p>
      ) : (
        <Hint>{t("entry-help")}</Hint>
      )}
      <LayoutList wanted={wanted} />
    </Entrance>
  );
}

export function Invited({
  secret,
  preview: { layout, layoutName, role },
}: {
  secret: string;
  preview: InvitationPreview;
}) {
  const name = useSignal(recall("name") ?? "");
  const join = async () => {
    const { token } = await new Api().call("POST /invitations/accept", { body: { secret, name: name.value.trim() } });
    await holdToken(token);
    remember("name", name.value.trim());
    go({ layout });
  };
  return (
    <Entrance title={layoutName ?? layout}>
      <p>{t("entry-invited", { role: t(`role-${role}`) })}</p>
      <Form verb={t("join")} action={join}>
        <TextField label={t("your-name")} value={name} required autocomplete="name" autofocus />
      </Form>
      <Hint>{t("entry-already-member")}</Hint>
    </Entrance>
  );
}

/** It asks first, so that neither a mail scanner nor an owner who only looks uses the link up. */
export function SigningIn({
  secret,
  identity,
  layout,
}: {
  secret: string;
  identity: Identity;
  layout: string | undefined;
}) {
  const { member, club } = identity;
  const accept = async () => {
    const token = await acceptLink(secret);
    await holdToken(token);
    go({ layout: identity.layout ?? layout, token });
  };
  return (
    <Entrance title={club ?? memberName(member)}>
      <Form verb={t("sign-in")} action={accept}>
        <p>{t("entry-sign-in", { name: memberName(member), role: t(`role-${member.role}`) })}</p>
      </Form>
    </Entrance>
  );
}
