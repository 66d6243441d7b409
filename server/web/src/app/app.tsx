// Shows whichever screen a link leads to.

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { Fragment } from "preact";
import type { Admission } from "../api/admission";
import { admit } from "../api/admission";
import type { Link } from "../api/link";
import { LayoutContext } from "../features/context";
import { t } from "../text/messages";
import { Hint } from "../ui/lists";
import { closePanels } from "../ui/panels";
import { Entrance, Invited, Lobby, SigningIn } from "./entrance";
import { LayoutScreen } from "./layout-screen";
import { openLayout } from "./open-layout";

const RETRY_MS = 2000;

const screen = signal<ComponentChildren>(null);
/** Aborting it ends all that the present screen has started. */
let stay = new AbortController();
let visits = 0;

export function App() {
  return <Fragment key={visits}>{screen.value}</Fragment>;
}

export async function follow(link: Link): Promise<void> {
  stay.abort();
  stay = new AbortController();
  const leaving = stay.signal;
  closePanels();
  screen.value = null;
  document.title = "Highball";

  for (;;) {
    const admission = await admit(link).catch(() => undefined);
    if (leaving.aborted) return;
    visits++;
    screen.value = screenFor(admission, link, leaving);
    if (admission) return;
    await new Promise((waited) => setTimeout(waited, RETRY_MS));
    if (leaving.aborted) return;
  }
}

function screenFor(admission: Admission | undefined, link: Link, leaving: AbortSignal): ComponentChildren {
  switch (admission?.to) {
    case undefined:
      return (
        <Entrance title={t("entry-no-server")}>
          <Hint>{t("entry-retrying")}</Hint>
        </Entrance>
      );
    case "lobby":
      return <Lobby wanted={link.layout} notice={admission.notice} />;
    case "invitation":
      return <Invited {...admission} />;
    case "sign-in":
      return <SigningIn secret={admission.secret} identity={admission.identity} layout={admission.layout} />;
    case "layout":
      return (
        <LayoutContext.Provider value={openLayout(admission.signIn, admission.summary, leaving)}>
          <LayoutScreen />
        </LayoutContext.Provider>
      );
  }
}
