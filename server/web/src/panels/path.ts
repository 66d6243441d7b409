// The dialog in which a path is given its points and sections.

import type { Choice } from "../building/builder";
import { isOpen, parsePoints, pointsInWords } from "../building/points";
import type { PathOptions, PathSection } from "../protocol";
import { idInWords } from "../state/words";
import { form, openDialog, section } from "./dialog";
import { box, button, el, field, hint, iconButton } from "./dom";
import { asCount, inDegrees, sizeField, type Unit } from "./sizes";

type Path = Pick<Choice, "points" | "sections">;

const OPTIONS: [keyof PathOptions, Unit][] = [
  ["lean", inDegrees],
  ["leanTwists", asCount],
  ["leanWaves", asCount],
  ["leanWaveAngle", inDegrees],
  ["turn", inDegrees],
  ["turnTwists", asCount],
  ["turnWaves", asCount],
  ["turnWaveAngle", inDegrees],
];

/** A hump, to show the way. */
export const SAMPLE_PATH: Path = {
  points: [0, 0, 0.6, 2, 3.4, 4, 3.4, 2, 0.6, 0, 0].map((height, index) => [index * 6, height, 0]),
};

export function openPath(path: Path, onChange: (path: Path) => void): void {
  const given = path.sections ?? [{ start: 0 }];
  const wasOpen = !path.sections || isOpen(path.points ?? [], given);
  const points = el("textarea", {
    rows: 6,
    required: true,
    spellcheck: false,
    value: pointsInWords(path.points ?? []),
  });
  const closed = el("input", { type: "checkbox", role: "switch", checked: !wasOpen });
  const list = box("stack");
  const sections = new Set<PathSection>();

  const add = ({ start, options }: PathSection) => {
    const part = { start, options: { ...options } };
    const remove = () => {
      sections.delete(part);
      fields.remove();
    };
    const fields = el(
      "fieldset",
      { className: "path-section", ariaLabel: "Section" },
      sizeField("From point", asCount, start, (index = start) => Object.assign(part, { start: index })),
      ...OPTIONS.map(([name, unit]) =>
        sizeField(idInWords(name), unit, part.options[name] ?? 0, (size = 0) =>
          Object.assign(part.options, { [name]: size }),
        ),
      ),
      iconButton("bin", "Remove the section", remove, "bare"),
    );
    sections.add(part);
    list.append(fields);
  };
  // The section that only ends an open path is left out, so that points can be added without mending it.
  const endsPlainly = wasOpen && given.length > 1 && !given.at(-1)?.options;
  for (const part of endsPlainly ? given.slice(0, -1) : given) add(part);

  const show = async () => {
    const [places, parts] = [parsePoints(points.value), [...sections]];
    if (parts.length === 0) parts.push({ start: 0 });
    if (closed.checked && isOpen(places, parts))
      throw new Error("no section of a closed path starts at its last point");
    if (!closed.checked && !isOpen(places, parts)) parts.push({ start: places.length - 1 });
    onChange({ points: places, sections: parts });
    dialog.close();
  };
  const another = button("Add a section", () => add({ start: ([...sections].at(-1)?.start ?? -1) + 1 }));
  const dialog = openDialog(
    "Path",
    form(
      "Show it",
      show,
      field("Points", points),
      hint("One to a line, in metres: ahead, up and to the right of the working end. The first is point 0."),
      el("label", { className: "toggle" }, el("span", {}, "Closed: the last point leads back to the first"), closed),
      section("Sections", hint("Lean rolls the track, and turn spins the carriages."), list, another),
    ),
  );
}
