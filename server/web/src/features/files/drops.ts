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
      // They can be had only during the event.
      const entries = [...(event.dataTransfer?.items ?? [])].map((item) => item.webkitGetAsEntry());
      const folders = entries.filter((entry) => entry?.isDirectory) as FileSystemDirectoryEntry[];
      void attempt(async () => (await import("./upload")).receiveFiles(files, session, folders));
    };
    const listening = new AbortController();
    addEventListener("dragover", hover, listening);
    addEventListener("dragleave", hover, listening);
    addEventListener("drop", drop, listening);
    return () => listening.abort();
  }, [session]);
}
