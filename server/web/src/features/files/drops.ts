// Takes files that are dropped anywhere on the page.

import { useLayoutEffect } from "preact/hooks";
import type { Session } from "../../model/session/session";
import { t } from "../../text/messages";
import { attempt } from "../../ui/toasts";

export function useDrops(session?: Session): void {
  useLayoutEffect(() => {
    const hover = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "dragover") document.body.dataset.dropping = t("upload-drop");
      else delete document.body.dataset.dropping;
    };
    const drop = (event: DragEvent) => {
      hover(event);
      const files = [...(event.dataTransfer?.files ?? [])];
      void attempt(async () => (await import("./upload")).receiveFiles(files, session));
    };
    const listening = new AbortController();
    addEventListener("dragover", hover, listening);
    addEventListener("dragleave", hover, listening);
    addEventListener("drop", drop, listening);
    return () => listening.abort();
  }, [session]);
}
