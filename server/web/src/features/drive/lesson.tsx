// Teaches the cab to a member who is new to it, a step at a time.

import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { hasEngine } from "../../model/railway/vehicles";
import { may } from "../../protocol/roles";
import { cabFolded, lessonShown } from "../../settings/preferences";
import { t } from "../../text/messages";
import { Button, IconButton } from "../../ui/buttons";
import { useLayout } from "../context";

const STEPS = ["throttle", "stop", "signals", "turnouts", "shunting"] as const;

const step = signal(0);

export function restartLesson(): void {
  [step.value, lessonShown.value, cabFolded.value] = [0, true, false];
}

/** The first two steps end when they have been done. */
export function Lesson() {
  const { railway, controls } = useLayout();
  const { train } = controls;
  const steps = STEPS.filter((name) => name !== "signals" || railway.signalling.signals.size > 0);
  const name = steps[step.value];
  const isRunning = Boolean(train?.throttle) && train?.driver === railway.me?.id;
  useEffect(() => {
    if (name === (isRunning ? "throttle" : "stop")) step.value++;
  }, [isRunning]);
  if (!lessonShown.value || !name || !train || !hasEngine(train) || !may(railway.me, "driver")) return null;

  const isLast = name === steps.at(-1);
  const end = () => (lessonShown.value = false);
  return (
    <aside class="note lesson" aria-label={t("lesson")}>
      <p role="status">{t(`lesson-${name}`)}</p>
      <Button onPress={isLast ? end : () => step.value++}>{t(isLast ? "done" : "next")}</Button>
      {!isLast && <IconButton icon="close" label={t("lesson-skip")} caption={false} class="quiet" onPress={end} />}
    </aside>
  );
}
