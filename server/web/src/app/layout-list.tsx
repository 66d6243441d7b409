// All the layouts that this browser can open, with the ways to add to them: an empty one, a plan, or a link.

import { useSignal } from "@preact/signals";
import type { KnownLayout } from "../api/admission";
import { founders, knownLayouts, prefer } from "../api/admission";
import { Api } from "../api/client";
import { signIns } from "../api/keyring";
import { go, parsePasted } from "../api/link";
import { useLayout } from "../features/context";
import { founderFor, NewLayoutButtons } from "../features/files/new-layout";
import { mayUpload, UploadButton } from "../features/files/upload";
import { Clubs, OwnClub } from "../features/people/clubs";
import type { Session } from "../model/session/session";
import { dotted, t } from "../text/messages";
import { refusalText } from "../text/refusals";
import { Button } from "../ui/buttons";
import { TextField } from "../ui/fields";
import { Form } from "../ui/form";
import { useLoaded } from "../ui/hooks";
import { About } from "../ui/lists";
import { openPanel, Panel } from "../ui/panels";

/** A bare token is tried on the `wanted` layout. */
export function LayoutList({ wanted, session }: { wanted?: string; session?: Session }) {
  const [layouts] = useLoaded(knownLayouts, [signIns.value]);
  const [founder, pasted] = [founderFor(session), useSignal("")];
  return (
    <>
      {layouts && layouts.length > 0 && (
        <nav class="layouts" aria-label={t("layouts")}>
          {layouts.map((known) => (
            <LayoutButton key={known.summary.id + known.signIn.token} known={known} session={session} />
          ))}
        </nav>
      )}
      {founder && <NewLayoutButtons founder={founder} />}
      {mayUpload(session) && <UploadButton session={session} />}
      {founders().map(({ token, club }) => (
        <Button
          key={token}
          onPress={() =>
            openPanel(club ? <OwnClub api={new Api(token)} club={club} /> : <Clubs api={new Api(token)} />)
          }
        >
          {club ? t("club-own", { name: club }) : t("clubs")}
        </Button>
      ))}
      <Form verb={t("open")} inline action={() => go(parsePasted(pasted.value, location.host, wanted))}>
        <TextField label={t("link-or-token")} value={pasted} maxLength={2000} required />
      </Form>
    </>
  );
}

export function LayoutsPanel() {
  return (
    <Panel title={t("layouts")}>
      <LayoutList session={useLayout().session} />
    </Panel>
  );
}

function LayoutButton({ known, session }: { known: KnownLayout; session: Session | undefined }) {
  const [{ id, name, pieces, trains, clients, fault }, { member, layout, token }] = [known.summary, known.signIn];
  const remark = dotted(
    layout && t("layout-as", { name: member.name, role: t(`role-${member.role}`) }),
    fault ? refusalText(fault) : t("pieces", { count: pieces }),
    !fault && t("count-trains", { count: trains }),
    clients > 0 && t("layout-here", { count: clients }),
  );
  const open = () => {
    prefer(known);
    go({ layout: id });
  };
  return (
    <Button disabled={id === session?.layout && token === session.signIn?.token} onPress={open}>
      <About name={name ?? id} remark={remark} />
    </Button>
  );
}
