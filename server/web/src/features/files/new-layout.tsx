// Makes a layout with no track, and goes there to build.

import { founders } from "../../api/admission";
import { Api } from "../../api/client";
import type { SignIn } from "../../api/keyring";
import { go } from "../../api/link";
import type { Mode } from "../../model/building/builder";
import { rememberMode } from "../../model/building/last-mode";
import { freeId, freeName } from "../../model/ids";
import type { Session } from "../../model/session/session";
import { t } from "../../text/messages";
import { IconButton } from "../../ui/buttons";
import { openPanel } from "../../ui/panels";
import { NamePanel } from "../../ui/questions";

/** The sign-in that makes new layouts: the present one if it may, or else the strongest. */
export function founderFor(session: Session | undefined): SignIn | undefined {
  return session?.signIn && !session.signIn.layout ? session.signIn : founders()[0];
}

/** The name is numbered if it is taken. */
export async function createEmptyLayout({ token, club }: SignIn, wanted: string, mode: Mode): Promise<void> {
  const api = new Api(token);
  const layouts = await api.call("GET /layouts");
  const name = freeName(wanted, new Set(layouts.map(({ name }) => name)));
  // A club cannot see which ids others have taken.
  const id = freeId(
    club ? `${club} ${name}` : name,
    layouts.map(({ id }) => id),
  );
  await api.call("PUT /layouts/{id}", {
    id,
    body: { version: 1, name, look: mode === "toy" ? "toy" : undefined, pieces: [] },
  });
  rememberMode(id, mode);
  go({ layout: id });
}

export function NewLayoutButtons({ founder }: { founder: SignIn }) {
  const create = async (name: string) => {
    await createEmptyLayout(founder, name, "build");
    return true;
  };
  return (
    <div class="choices">
      <IconButton
        icon="build"
        label={t("layout-new-empty")}
        onPress={() => openPanel(<NamePanel title={t("layout-new")} name="" required give={create} />)}
      />
      <IconButton
        icon="toy"
        label={t("layout-new-toy")}
        onPress={() => createEmptyLayout(founder, t("toy-railway"), "toy")}
      />
    </div>
  );
}
