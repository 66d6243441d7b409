// The ways to the railway's business: its locations, spots, services and wagons, and setting those up in one go.

import type { ComponentChildren } from "preact";
import { may } from "../../../protocol/roles";
import { t } from "../../../text/messages";
import { Button, FileButton, IconButton } from "../../../ui/buttons";
import type { IconName } from "../../../ui/icon";
import { lazy } from "../../../ui/lazy";
import { Section } from "../../../ui/lists";
import { openPanel } from "../../../ui/panels";
import { useLayout } from "../../context";
import { chooseBusinessFile } from "../setup/choose-file";
import { ProposalReview } from "../setup/proposal";

const Fleet = lazy(async () => (await import("./fleet")).Fleet);
const Locations = lazy(async () => (await import("./locations")).Locations);
const Services = lazy(async () => (await import("./services")).Services);
const Spots = lazy(async () => (await import("./spots")).Spots);

export function BusinessTools() {
  const { me, operations } = useLayout().railway;
  const tool = (name: "locations" | "spots" | "services" | "fleet", icon: IconName, panel: ComponentChildren) => (
    <IconButton icon={icon} label={t(name)} onPress={() => openPanel(panel)} />
  );
  if (!may(me, "dispatcher")) return tool("fleet", "wagon", <Fleet />);
  return (
    <Section title={t("business")}>
      {!operations.running && (
        <Button class={operations.services.size > 0 ? "" : "primary"} onPress={() => openPanel(<ProposalReview />)}>
          {t("setup-propose")}
        </Button>
      )}
      <div class="tiles">
        {tool("locations", "house", <Locations />)}
        {tool("spots", "platform", <Spots />)}
        {tool("services", "drive", <Services />)}
        {tool("fleet", "wagon", <Fleet />)}
      </div>
      {!operations.running && <FileButton label={t("setup-files")} onFiles={chooseBusinessFile} />}
    </Section>
  );
}
