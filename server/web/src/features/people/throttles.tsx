// Pairing codes, by which a WiThrottle app or a hand-held throttle drives as a member.

import { useSignal } from "@preact/signals";
import { dotted, t } from "../../text/messages";
import { formatMoment } from "../../text/units";
import { Button } from "../../ui/buttons";
import { TextField } from "../../ui/fields";
import { Form } from "../../ui/form";
import { useLoaded } from "../../ui/hooks";
import { Hint, List, Row, Section } from "../../ui/lists";
import { openPanel, Panel } from "../../ui/panels";
import { Copyable } from "../../ui/shared-link";
import { useLayout } from "../context";

export function Throttles() {
  const [{ api }, name] = [useLayout(), useSignal("")];
  const [service] = useLoaded(() => api.call("GET /layouts/{id}/withrottle"));
  const [pairings, reload] = useLoaded(() => api.call("GET /layouts/{id}/withrottle/codes"));
  const address = { host: location.hostname, port: `${service?.port}` };
  const pair = async () => {
    const { code } = await api.call("POST /layouts/{id}/withrottle/codes", {
      body: { name: name.value.trim() || undefined },
    });
    name.value = "";
    openPanel(
      <Panel title={t("throttle-pair")}>
        <p>{t("throttle-add-code")}</p>
        <Copyable label={t("throttle-code")} text={code} />
        <p>{t("throttle-connect", address)}</p>
        <Hint>{t("throttle-code-warning")}</Hint>
      </Panel>,
    );
    await reload();
  };
  return (
    <Panel title={t("throttles")}>
      {service && !service.port && <Hint>{t("throttle-off")}</Hint>}
      {service?.port && (
        <>
          <p>{t("throttle-connect", address)}</p>
          <Hint>{t(service.clubRoom ? "throttle-club-room" : "throttle-needs-code")}</Hint>
          <Form verb={t("throttle-make-code")} inline action={pair}>
            <TextField label={t("device")} value={name} placeholder={t("throttle-example")} />
          </Form>
        </>
      )}
      <Section title={t("throttle-codes")}>
        <List items={pairings}>
          {({ id, name, memberName, time }) => (
            <Row key={id} name={name ?? t("device")} remark={dotted(memberName, formatMoment(time))}>
              <Button
                onPress={() =>
                  api.call("DELETE /layouts/{id}/withrottle/codes/{pairing}", { pairing: id }).then(reload)
                }
              >
                {t("revoke")}
              </Button>
            </Row>
          )}
        </List>
      </Section>
    </Panel>
  );
}
