// A member's own devices: adding one, revoking one, and signing out.

import { useState } from "preact/hooks";
import { orRefusal, Refusal } from "../../api/client";
import { forgetToken, keepToken, signOut } from "../../api/keyring";
import { go } from "../../api/link";
import { memberName } from "../../model/words/names";
import { dotted, t } from "../../text/messages";
import { formatMoment } from "../../text/units";
import { Button } from "../../ui/buttons";
import { Form } from "../../ui/form";
import { useLoaded } from "../../ui/hooks";
import { Folded, List, Row } from "../../ui/lists";
import { openPanel, Panel } from "../../ui/panels";
import { confirmThen } from "../../ui/questions";
import { Copyable } from "../../ui/shared-link";
import { toast } from "../../ui/toasts";
import { useLayout } from "../context";
import { SignInLink } from "./sign-in-link";

export function Devices() {
  const { session, api, railway } = useLayout();
  const { signIn } = session;
  const [devices, reload] = useLoaded(() => api.call("GET /me/devices"));
  const add = async () => {
    const { link, expires } = await api.call("POST /me/devices", { body: {} });
    openPanel(<SignInLink title={t("device-add")} link={link} expires={expires} />);
  };
  const revoke = (device: string, name: string) =>
    confirmThen(t("revoke"), t("device-revoke-warning", { name }), () =>
      api.call("DELETE /me/devices/{device}", { device }).then(reload),
    );
  const leave = async () => {
    go({});
    if (signIn) await signOut(signIn);
  };
  return (
    <Panel title={t("devices")}>
      {railway.me && <p>{t("you-are", { name: memberName(railway.me), role: t(`role-${railway.me.role}`) })}</p>}
      <Button class="primary" onPress={add}>
        {t("device-add")}
      </Button>
      <List items={devices}>
        {({ id, name, time }) => (
          <Row
            key={id}
            name={name ?? t("device")}
            remark={dotted(id === signIn?.device && t("device-this"), t("device-since", { time: formatMoment(time) }))}
          >
            {id !== signIn?.device && <Button onPress={() => revoke(id, name ?? t("device"))}>{t("revoke")}</Button>}
          </Row>
        )}
      </List>
      <div class="choices">
        <Button onPress={() => openPanel(<NewToken />)}>{t("sign-out-others")}</Button>
        <Button onPress={() => confirmThen(t("sign-out"), t("sign-out-warning"), leave)}>{t("sign-out")}</Button>
      </div>
    </Panel>
  );
}

/** The page makes the token and keeps it first, so a reply that is lost locks nobody out. */
export function NewToken() {
  const { session, api } = useLayout();
  const [token] = useState(() => {
    const digits = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0"));
    return `hb_${session.signIn?.member.id}_${digits.join("")}`;
  });
  const replace = async () => {
    await keepToken(token);
    const reply = await orRefusal(api.call("POST /me/token", { body: { token } }));
    // If this device is no longer known, an earlier try has gone through.
    if (reply instanceof Refusal && reply.problem.code !== "unauthorized") {
      await forgetToken(token);
      throw reply;
    }
    if (api.token) await forgetToken(api.token);
    go({ layout: session.layout });
    toast(t("sign-out-others-done"));
  };
  return (
    <Panel title={t("sign-out-others")}>
      <Form verb={t("sign-out-others")} drastic action={replace}>
        <p>{t("sign-out-others-warning")}</p>
        <Folded title={t("token-for-programs")}>
          <Copyable label={t("token")} text={token} />
        </Folded>
      </Form>
    </Panel>
  );
}
