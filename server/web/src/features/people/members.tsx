// An owner's panel: the members, what each may do, and who is kept out.

import { useSignal } from "@preact/signals";
import { markedName, memberMark } from "../../model/words/names";
import type { Member, Role } from "../../protocol";
import { may } from "../../protocol/roles";
import { dotted, t } from "../../text/messages";
import { formatMoment } from "../../text/units";
import { Button } from "../../ui/buttons";
import { Select, TextField, Toggle } from "../../ui/fields";
import { Form } from "../../ui/form";
import { useLoaded } from "../../ui/hooks";
import { Folded, Hint, List, Row, Section } from "../../ui/lists";
import { openPanel, Panel, useClose } from "../../ui/panels";
import { confirmThen } from "../../ui/questions";
import { toast } from "../../ui/toasts";
import { useChangeCount, useLayout } from "../context";
import { particulars, roleChoices } from "./particulars";
import { showLinkFor } from "./sign-in-link";

type Reload = () => Promise<void>;

export function Members() {
  const { api, railway } = useLayout();
  const changes = useChangeCount("memberArrived", "memberLeft", "memberChanged");
  const load = async () =>
    may(railway.me, "owner")
      ? Promise.all([api.call("GET /layouts/{id}/members"), api.call("GET /layouts/{id}/bans")])
      : undefined;
  const [[members, bans] = [], reload] = useLoaded(load, [changes]);
  return (
    <Panel title={t("members")}>
      <List items={members}>
        {(member) => (
          <Row key={member.id} name={member.name} remark={particulars(railway, member)}>
            <Button
              aria-label={t("manage-it", { name: `${member.name} ${memberMark(member.id)}` })}
              onPress={() => openPanel(<Manage member={member} reload={reload} />)}
            >
              {t("manage")}
            </Button>
          </Row>
        )}
      </List>
      <Folded title={t("member-add-directly")}>
        <AddMember reload={reload} />
      </Folded>
      <Section title={t("banned")}>
        <List items={bans}>
          {({ member, name, reason, time, addresses }) => (
            <Row
              key={member}
              name={name}
              remark={dotted(memberMark(member), reason, formatMoment(time), t("ban-addresses", { count: addresses }))}
            >
              <Button onPress={() => api.call("DELETE /layouts/{id}/bans/{member}", { member }).then(reload)}>
                {t("ban-lift")}
              </Button>
            </Row>
          )}
        </List>
      </Section>
    </Panel>
  );
}

function AddMember({ reload }: { reload: Reload }) {
  const [{ api }, name, role] = [useLayout(), useSignal(""), useSignal<Role>("driver")];
  const add = async () => {
    const { token } = await api.call("POST /layouts/{id}/members", { body: { name: name.value, role: role.value } });
    await Promise.all([showLinkFor(name.value, token), reload()]);
  };
  return (
    <Form verb={t("member-add")} action={add}>
      <TextField label={t("field-name")} value={name} required />
      <Select label={t("role")} value={role} choices={roleChoices()} />
    </Form>
  );
}

function Manage({ member: who, reload }: { member: Member; reload: Reload }) {
  const [{ api, railway }, close] = [useLayout(), useClose()];
  const [name, role] = [useSignal(who.name), useSignal(who.role)];
  const [member, isMe, marked] = [who.id, who.id === railway.me?.id, { name: markedName(who) }];
  const finish = () => {
    close();
    return reload();
  };
  // Only what was changed here is sent, since another owner may have changed the rest meanwhile.
  const save = async () => {
    const body = {
      name: name.value === who.name ? undefined : name.value,
      role: role.value === who.role ? undefined : role.value,
    };
    if (body.name || body.role) await api.call("PATCH /layouts/{id}/members/{member}", { member, body });
    await finish();
  };
  const renew = async () =>
    showLinkFor(who.name, (await api.call("POST /layouts/{id}/members/{member}/token", { member })).token);
  const remove = () => api.call("DELETE /layouts/{id}/members/{member}", { member }).then(finish);
  return (
    <Panel title={who.name}>
      <Hint>{particulars(railway, who)}</Hint>
      <Form verb={t("save")} action={save}>
        <TextField label={t("field-name")} value={name} required />
        <Select label={t("role")} value={role} choices={roleChoices()} />
      </Form>
      <div class="choices">
        {!isMe && (
          <Button onPress={() => confirmThen(t("replace"), t("member-new-link-warning", marked), renew)}>
            {t("link-new")}
          </Button>
        )}
        <Button onPress={() => confirmThen(t("remove"), t("member-remove-warning", marked), remove)}>
          {t("remove")}
        </Button>
        {!isMe && (
          <Button class="warning" onPress={() => openPanel(<BanForm member={who} finish={finish} />)}>
            {t("ban")}
          </Button>
        )}
      </div>
    </Panel>
  );
}

function BanForm({ member, finish }: { member: Member; finish: Reload }) {
  const [{ api }, reason, keepInvitation] = [useLayout(), useSignal(""), useSignal(false)];
  const ban = async () => {
    const body = { member: member.id, reason: reason.value || undefined, keepInvitation: keepInvitation.value };
    const { addresses } = await api.call("POST /layouts/{id}/bans", { body });
    toast(t("ban-done", { name: member.name, count: addresses }));
    await finish();
  };
  return (
    <Panel title={t("ban-it", { name: markedName(member) })}>
      <Form verb={t("ban")} drastic action={ban}>
        <Hint>{t("ban-help")}</Hint>
        <TextField label={t("field-reason")} value={reason} maxLength={200} />
        <Toggle label={t("ban-keep-invitation")} value={keepInvitation} />
      </Form>
    </Panel>
  );
}
