// Opens the proposal for files that were chosen with a button.

import { t } from "../../../text/messages";
import { openPanel } from "../../../ui/panels";
import { businessFileAmong } from "./business-files";
import { ProposalReview } from "./proposal";

export async function chooseBusinessFile(files: File[]): Promise<void> {
  const found = await businessFileAmong(files);
  if (!found) throw new Error(t("setup-wrong-file"));
  openPanel(<ProposalReview file={found.file} />);
}
