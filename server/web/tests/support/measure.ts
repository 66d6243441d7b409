// Measures a screen: what covers what, and what is cut off.

// biome-ignore-all lint/performance/useDomNodeTextContent: only text that is on show counts

/** Runs in the page. Gives a line for each fault. */
export function faultsOfScreen(): string[] {
  const faults: string[] = [];
  const shown = (selector: string) =>
    [...document.querySelectorAll<HTMLElement>(selector)].filter(
      (it) => it.checkVisibility({ visibilityProperty: true }) && it.offsetWidth > 0,
    );
  const nameOf = (it: HTMLElement) =>
    `${it.tagName.toLowerCase()}.${it.className} "${(it.ariaLabel ?? it.innerText).slice(0, 40)}"`;
  const scrolls = (it: Element, axis: "x" | "y") =>
    /auto|scroll/.test(getComputedStyle(it).getPropertyValue(`overflow-${axis}`));
  const ancestors = (it: Element): Element[] =>
    it.parentElement ? [it.parentElement, ...ancestors(it.parentElement)] : [];
  type Box = { left: number; top: number; right: number; bottom: number };
  const overlap = (one: Box, other: Box) =>
    Math.min(one.right, other.right) - Math.max(one.left, other.left) > 1 &&
    Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 1;
  /** What a scroller hides can be scrolled to, and covers nothing. */
  const visiblePart = (it: HTMLElement): Box => {
    const boxes = [it, ...ancestors(it).filter((up) => scrolls(up, "x") || scrolls(up, "y"))].map((up) =>
      up.getBoundingClientRect(),
    );
    const [left, top] = [Math.max(...boxes.map((box) => box.left)), Math.max(...boxes.map((box) => box.top))];
    return {
      left,
      top,
      right: Math.min(...boxes.map((box) => box.right)),
      bottom: Math.min(...boxes.map((box) => box.bottom)),
    };
  };

  const onStage = ".edges > :not(.messages), .map:not(.enlarged), .stage .toast";
  for (const group of [
    ".layout > :not(.confetti)",
    onStage,
    "button, input, select, textarea, h1, h2, .speed, .status > *",
  ]) {
    const parts = shown(group).map((it) => [it, visiblePart(it)] as const);
    for (const [index, [one, box]] of parts.entries()) {
      for (const [other, otherBox] of parts.slice(index + 1)) {
        if (!one.contains(other) && overlap(box, otherBox)) faults.push(`${nameOf(one)} covers ${nameOf(other)}`);
      }
    }
  }

  // The followed train is in the middle of the stage.
  const stage = document.querySelector(".stage")?.getBoundingClientRect();
  if (stage) {
    const [x, y] = [stage.left + stage.width / 2, stage.top + stage.height / 2];
    const middle = { left: x - 40, right: x + 40, top: y - 15, bottom: y + 15 };
    for (const it of shown(onStage))
      if (overlap(it.getBoundingClientRect(), middle)) faults.push(`${nameOf(it)} covers the train`);
    if (stage.height < 130 || stage.width < 300) faults.push(`the stage is only ${stage.width} by ${stage.height}`);
  }

  for (const it of shown(
    "main :is(button, input, select, textarea, h1, h2, h3, p, span, small, strong, li, dd, .desk, .panel, .content)",
  )) {
    const [box, above] = [it.getBoundingClientRect(), ancestors(it)];
    const pageScrolls = !stage;
    const isOutX = (box.left < -1 || box.right > innerWidth + 1) && !above.some((up) => scrolls(up, "x"));
    const isOutY =
      (box.top < -1 || box.bottom > innerHeight + 1) && !pageScrolls && !above.some((up) => scrolls(up, "y"));
    if (it.closest(".confetti")) continue;
    if (isOutX || isOutY) faults.push(`${nameOf(it)} is off the screen`);
    const mayBeCut = it.matches(".cut-short, input, select, textarea") || scrolls(it, "x");
    if (!mayBeCut && it.clientWidth > 0 && it.scrollWidth > it.clientWidth + 1)
      faults.push(`${nameOf(it)} is too narrow for what it holds`);
    if (it.matches("button, select") && Math.min(box.width, box.height) < 30)
      faults.push(`${nameOf(it)} is too small for a finger`);
  }

  const leaks =
    document.body.innerText.match(/\b[a-z]+-?\d+(\.\w+)?\b|(?<![\d.])\d+\.\d{4,}|undefined|NaN|\{\$\w+\}/g) ?? [];
  const marks = document.body.innerText.match(/(?<=#)\w+|x3d|xtc/g) ?? [];
  return [...faults, ...leaks.filter((word) => !marks.some((mark) => mark === word)).map((word) => `${word} is shown`)];
}
