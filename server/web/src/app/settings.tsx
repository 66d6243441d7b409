// What a member chooses for this screen.

import { useLayout } from "../features/context";
import { restartLesson } from "../features/drive/lesson";
import { may } from "../protocol/roles";
import { audible, playful } from "../settings/preferences";
import type { Language } from "../text/language";
import { chosenLanguage, LANGUAGES, language } from "../text/language";
import { t } from "../text/messages";
import { chosenLength, chosenSpeed } from "../text/units";
import { Button } from "../ui/buttons";
import { Select, Toggle } from "../ui/fields";
import { Hint } from "../ui/lists";
import { closePanels, Panel } from "../ui/panels";

export function LanguageSelect() {
  const languages = Object.entries(LANGUAGES) as [Language, string][];
  return (
    <>
      <Select label={t("language")} value={chosenLanguage} choices={[[undefined, t("as-browser")], ...languages]} />
      {language.value === "de" && <Hint>{t("language-machine-written")}</Hint>}
    </>
  );
}

export function Settings() {
  const { railway } = useLayout();
  const automatic = [undefined, t("as-browser")] as const;
  const teach = () => {
    restartLesson();
    closePanels();
  };
  return (
    <Panel title={t("settings")}>
      <LanguageSelect />
      <Select
        label={t("speeds")}
        value={chosenSpeed}
        choices={[automatic, ["kmh", t("unit-kmh")], ["mph", t("unit-mph")]]}
      />
      <Select
        label={t("lengths")}
        value={chosenLength}
        choices={[automatic, ["metres", t("unit-metres")], ["feet", t("unit-feet")]]}
      />
      <Toggle label={t("playful")} value={playful} />
      <Toggle label={t("sound")} value={audible} />
      {may(railway.me, "driver") && <Button onPress={teach}>{t("lesson-again")}</Button>}
    </Panel>
  );
}
