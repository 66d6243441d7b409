// The administrator's list of clubs, and what a club sees of itself.

import { useSignal } from "@preact/signals";
import type { Api } from "../../api/client";
import type { Club, QuotaChange } from "../../protocol";
import { t } from "../../text/messages";
import { Button, OnceButton } from "../../ui/buttons";
import { bound, IdField, NumberField } from "../../ui/fields";
import { Form } from "../../ui/form";
import { useLoaded } from "../../ui/hooks";
import { Hint, List, Row, Section } from "../../ui/lists";
import { openPanel, Panel, useClose } from "../../ui/panels";
import { confirmThen } from "../../ui/questions";
import { saveFile } from "../../ui/save-file";
import { showLinkFor } from "./sign-in-link";

const QUOTAS = ["layouts", "pieces", "axles", "connections"] as const;

function usage({ layouts, quota }: Club): string {
  return t("club-usage", { used: layouts.length, ...quota });
}

function ExportButton({ api, club }: { api: Api; club: string }) {
  return (
    <OnceButton onPress={async () => saveFile(await api.download("GET /clubs/{club}/export", { club }), `${club}.zip`)}>
      {t("club-export")}
    </OnceButton>
  );
}

export function OwnClub({ api, club }: { api: Api; club: string }) {
  const [loaded] = useLoaded(() => api.call("GET /clubs/{club}", { club }));
  return (
    <Panel title={club}>
      {loaded && <Hint>{usage(loaded)}</Hint>}
      <ExportButton api={api} club={club} />
    </Panel>
  );
}

export function Clubs({ api }: { api: Api }) {
  const [[clubs, reload], id] = [useLoaded(() => api.call("GET /clubs")), useSignal("")];
  const add = async () => {
    const { token } = await api.call("PUT /clubs/{club}", { club: id.value, body: {} });
    if (!token) throw new Error(t("club-exists", { name: id.value }));
    await Promise.all([showLinkFor(id.value, token), reload()]);
  };
  return (
    <Panel title={t("clubs")}>
      <List items={clubs}>
        {(club) => (
          <Row key={club.id} name={club.id} remark={usage(club)}>
            <Button
              aria-label={t("manage-it", { name: club.id })}
              onPress={() => openPanel(<ManageClub api={api} present={club} reload={reload} />)}
            >
              {t("manage")}
            </Button>
          </Row>
        )}
      </List>
      <Section title={t("club-new")}>
        <Form verb={t("club-add")} action={add}>
          <IdField label={t("club-short-name")} value={id} />
        </Form>
      </Section>
    </Panel>
  );
}

function ManageClub({ api, present, reload }: { api: Api; present: Club; reload(): Promise<void> }) {
  const [close, quota] = [useClose(), useSignal<QuotaChange>(present.quota)];
  const club = present.id;
  const finish = () => {
    close();
    return reload();
  };
  const renew = async () => showLinkFor(club, (await api.call("POST /clubs/{club}/token", { club })).token);
  const erase = () => api.call("DELETE /clubs/{club}", { club }).then(finish);
  return (
    <Panel title={club}>
      <Form verb={t("save")} action={() => api.call("PUT /clubs/{club}", { club, body: quota.value }).then(finish)}>
        {QUOTAS.map((key) => (
          <NumberField
            key={key}
            label={t(`quota-${key}`)}
            least={0}
            whole
            required
            value={bound(quota.value[key] ?? undefined, (most) => (quota.value = { ...quota.value, [key]: most }))}
          />
        ))}
      </Form>
      <div class="choices">
        <Button onPress={() => confirmThen(t("replace"), t("member-new-link-warning", { name: club }), renew)}>
          {t("link-new")}
        </Button>
        <ExportButton api={api} club={club} />
        <Button
          class="warning"
          onPress={() =>
            confirmThen(t("erase"), t("club-erase-warning", { name: club, count: present.layouts.length }), erase)
          }
        >
          {t("club-erase")}
        </Button>
      </div>
    </Panel>
  );
}
