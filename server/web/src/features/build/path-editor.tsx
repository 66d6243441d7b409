// The panel in which a path is given its points and sections.

import { useSignal } from "@preact/signals";
import type { Choice } from "../../model/building/builder";
import type { PathSection } from "../../protocol";
import { t } from "../../text/messages";
import { fieldName, unitOf } from "../../text/refusals";
import { lengthUnit } from "../../text/units";
import { Button, IconButton } from "../../ui/buttons";
import { bound, Field, NumberField, Toggle } from "../../ui/fields";
import { Form } from "../../ui/form";
import { Hint, Section } from "../../ui/lists";
import { Panel, useClose } from "../../ui/panels";
import { isOpen, parsePoints, pointsAsText } from "./points";

type Path = Pick<Choice, "points" | "sections">;

const OPTIONS = [
  "lean",
  "leanTwists",
  "leanWaves",
  "leanWaveAngle",
  "turn",
  "turnTwists",
  "turnWaves",
  "turnWaveAngle",
] as const;

export function PathEditor({ path, onChange }: { path: Path; onChange(path: Path): void }) {
  const close = useClose();
  const given = path.sections ?? [{ start: 0 }];
  const wasOpen = !path.sections || isOpen(path.points ?? [], given);
  const [points, closed] = [useSignal(pointsAsText(path.points ?? [], lengthUnit())), useSignal(!wasOpen)];
  // The section that only ends an open path is left out, so that points can be added without mending it.
  const endsPlainly = wasOpen && given.length > 1 && !given.at(-1)?.options;
  const sections = useSignal<PathSection[]>(endsPlainly ? given.slice(0, -1) : given);

  const show = () => {
    const places = parsePoints(points.value, lengthUnit());
    const parts = sections.value.length > 0 ? [...sections.value] : [{ start: 0 }];
    if (closed.value && isOpen(places, parts)) throw new Error(t("path-closed-section"));
    if (!closed.value && !isOpen(places, parts)) parts.push({ start: places.length - 1 });
    onChange({ points: places, sections: parts });
    close();
  };
  const add = () => (sections.value = [...sections.value, { start: (sections.value.at(-1)?.start ?? -1) + 1 }]);
  return (
    <Panel title={t("shape-path")}>
      <Form verb={t("path-show")} action={show}>
        <Field label={t("field-points")}>
          <textarea
            aria-label={t("field-points")}
            rows={6}
            required
            spellcheck={false}
            value={points.value}
            onInput={({ currentTarget }) => (points.value = currentTarget.value)}
          />
        </Field>
        <Hint>{t("path-points-help", { unit: lengthUnit().sign })}</Hint>
        <Toggle label={t("path-closed")} value={closed} />
        <Section title={t("field-sections")}>
          <Hint>{t("path-sections-help")}</Hint>
          {sections.value.map((section, index) => (
            <SectionFields
              key={index}
              section={section}
              replace={(...made) => (sections.value = sections.value.toSpliced(index, 1, ...made))}
            />
          ))}
          <Button onPress={add}>{t("path-add-section")}</Button>
        </Section>
      </Form>
    </Panel>
  );
}

function SectionFields({ section, replace }: { section: PathSection; replace(...made: PathSection[]): void }) {
  const { start, options = {} } = section;
  return (
    <fieldset class="path-section" aria-label={t("path-section")}>
      <NumberField
        label={t("field-start")}
        whole
        value={bound<number | undefined>(
          start,
          (index) => index !== undefined && replace({ ...section, start: index }),
        )}
      />
      <IconButton icon="bin" label={t("path-remove-section")} caption={false} onPress={() => replace()} />
      {OPTIONS.map((name) => (
        <NumberField
          key={name}
          label={fieldName(name)}
          unit={unitOf(name)}
          placeholder="0"
          value={bound(options[name], (size) => replace({ start, options: { ...options, [name]: size } }))}
        />
      ))}
    </fieldset>
  );
}
