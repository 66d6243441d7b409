// Components whose code is fetched only when they are first shown.

import type { ComponentType } from "preact";
import { t } from "../text/messages";
import { useLoaded } from "./hooks";

export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  let known: ComponentType<Props> | undefined;
  // After an upgrade the server no longer has the files of a page that was open before it.
  const fetch = () => load().catch(() => Promise.reject(new Error(t("page-outdated"))));
  return (props) => {
    const [loaded] = useLoaded(async () => known ?? (await fetch()));
    known ??= loaded;
    const Component = known;
    return Component ? <Component {...props} /> : null;
  };
}
