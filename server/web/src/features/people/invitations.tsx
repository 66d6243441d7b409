// An owner lets people in: by invitation, or to watch without one.

import { useSignal } from "@preact/signals";
import type { Role } from "../../protocol";
import { t } from "../../text/messages";
import { formatMoment } from "../../text/units";
import { Button } from "../../ui/buttons";
import { bound, Select, Toggle } from "../../ui/fields";
import { Form } from "../../ui/form";
import { useLoaded } from "../../ui/hooks";
import { List, Row, Section } from "../../ui/lists";
import { openPanel, Panel } from "../../ui/panels";
import { LinkPanel } from "../../ui/shared-link";
import { useLayout } from "../context";
import { roleChoices } from "./particulars";

const DAY_S = 24 * 3600;
const LIFETIMES = [
  [3600, "hour"],
  [DAY_S, "day"],
  [7 * DAY_S, "week"],
  [30 * DAY_S, "month"],
  [365 * DAY_S, "year"],
] as const;

export function Invitations() {
  const { api } = useLayout();
  const [role, lifetime] = [useSignal<Role>("driver"), useSignal(7 * DAY_S)];
  const [invitations, reload] = useLoaded(() => api.call("GET /layouts/{id}/invitations"));
  const [summary, reloadSummary] = useLoaded(() => api.call("GET /layouts/{id}"));
  const invite = async () => {
    const { link, expires } = await api.call("POST /layouts/{id}/invitations", {
      body: { role: role.value, expiresIn: lifetime.value },
    });
    openPanel(
      <LinkPanel
        title={t("invite-as", { role: t(`role-${role.value}`) })}
        link={link}
        terms={t("invite-terms", { time: formatMoment(expires) })}
      />,
    );
    await reload();
  };
  const setOpen = (open: boolean) => api.call("PUT /layouts/{id}/access", { body: { open } }).finally(reloadSummary);
  return (
    <Panel title={t("invite")}>
      <Form verb={t("invite-make")} action={invite}>
        <Select label={t("role")} value={role} choices={roleChoices()} />
        <Select
          label={t("invite-lifetime")}
          value={lifetime}
          choices={LIFETIMES.map(([seconds, name]) => [seconds, t(`lifetime-${name}`)])}
        />
      </Form>
      <Section title={t("invite-open")}>
        <List items={invitations}>
          {({ id, role, expires }) => (
            <Row
              key={id}
              name={t("invite-as", { role: t(`role-${role}`) })}
              remark={t("until", { time: formatMoment(expires) })}
            >
              <Button
                onPress={() =>
                  api.call("DELETE /layouts/{id}/invitations/{invitation}", { invitation: id }).then(reload)
                }
              >
                {t("revoke")}
              </Button>
            </Row>
          )}
        </List>
      </Section>
      {summary && (
        <Section title={t("member-visitor")}>
          <Toggle label={t("visitors-allowed")} value={bound(summary.open, setOpen)} />
          {summary.open && (
            <Button onPress={() => openPanel(<LinkPanel title={t("visitors-title")} link={summary.link} />)}>
              {t("visitors-link")}
            </Button>
          )}
        </Section>
      )}
    </Panel>
  );
}
