// Chooses any number of words: from those that are known, or new ones.

import type { TargetedEvent } from "preact";
import { t } from "../text/messages";
import { formatList } from "../text/units";
import { Button } from "./buttons";
import { type Bound, NAME_LENGTH } from "./fields";
import { Folded } from "./lists";

interface WordsProps {
  label: string;
  value: Bound<string[]>;
  known: string[];
  /** What it means that none is chosen. */
  none: string;
  nameOf?(word: string): string;
}

export function WordsField({ label, value, known, none, nameOf = (word) => word }: WordsProps) {
  const chosen = value.value;
  const offered = [...new Set([...known, ...chosen])].sort((one, other) => nameOf(one).localeCompare(nameOf(other)));
  const toggle = (word: string) => {
    value.value = chosen.includes(word) ? chosen.filter((it) => it !== word) : [...chosen, word];
  };
  const add = ({ currentTarget }: TargetedEvent<HTMLInputElement>) => {
    const typed = currentTarget.value.trim();
    const word = offered.find((it) => nameOf(it).toLowerCase() === typed.toLowerCase()) ?? typed;
    if (word && !chosen.includes(word)) toggle(word);
    currentTarget.value = "";
  };
  const addOnEnter = (event: TargetedEvent<HTMLInputElement, KeyboardEvent>) => {
    if (event.key !== "Enter") return;
    // It would send the form.
    event.preventDefault();
    add(event);
  };
  return (
    <Folded title={`${label}: ${formatList(chosen.map(nameOf)) || none}`}>
      <fieldset class="words" aria-label={label}>
        {offered.map((word) => (
          <Button key={word} aria-pressed={chosen.includes(word)} onPress={() => toggle(word)}>
            {nameOf(word)}
          </Button>
        ))}
      </fieldset>
      <input
        aria-label={`${label}: ${t("words-another")}`}
        placeholder={t("words-another")}
        maxLength={NAME_LENGTH}
        onChange={add}
        onKeyDown={addOnEnter}
      />
    </Folded>
  );
}
