// Links that sign one device in. Each works once, so what stays in a browser's history is of no use.

import { Api } from "../../api/client";
import { t } from "../../text/messages";
import { formatMoment } from "../../text/units";
import { Folded } from "../../ui/lists";
import { openPanel } from "../../ui/panels";
import { Copyable, LinkPanel } from "../../ui/shared-link";

const WEEK_S = 7 * 24 * 3600;

/** For somebody else, who may not read their mail today. */
export async function showLinkFor(name: string, token: string): Promise<void> {
  const { link, expires } = await new Api(token).call("POST /me/devices", { body: { expiresIn: WEEK_S } });
  openPanel(<SignInLink title={t("link-for", { name })} link={link} expires={expires} token={token} />);
}

interface SignInLinkProps {
  title: string;
  link: string;
  expires: number;
  token?: string;
}

export function SignInLink({ title, link, expires, token }: SignInLinkProps) {
  return (
    <LinkPanel title={title} link={link} terms={t("link-once", { time: formatMoment(expires) })}>
      {token && (
        <Folded title={t("token-for-programs")}>
          <Copyable label={t("token")} text={token} />
        </Folded>
      )}
    </LinkPanel>
  );
}
