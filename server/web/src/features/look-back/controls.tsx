// The bar under the picture while looking back: which session, where in it, and the way back to now.

import { useMemo } from "preact/hooks";
import type { ClipList, Mark } from "../../model/look-back/clip-list";
import { type Playback, runUpTo, SPEEDS } from "../../model/look-back/playback";
import { timeOfDay } from "../../model/railway/fast-clock";
import type { PastSession } from "../../protocol";
import { dotted, isMessage, t } from "../../text/messages";
import { formatDay, formatDuration, formatMoment } from "../../text/units";
import { Button, IconButton } from "../../ui/buttons";
import { Icon } from "../../ui/icon";
import "./look-back.css";

export { lookBack } from "./entering";

/** A moment is named from where a jump to it lands, until so many seconds of play after it. */
const NAMED_S = 5;
/** Marks that are closer than this share of the scrubber are drawn as one. */
const MARK_PLACES = 300;
const TROUBLE: Mark["kind"][] = ["robotStuck", "deadlock", "signalPassed", "orderOverrun", "allStopped"];

export function PlaybackControls({ playback }: { playback: Playback }) {
  const [isPlaying, speed] = [playback.isPlaying.value, playback.speed.value];
  const faster = () => (playback.speed.value = SPEEDS[SPEEDS.indexOf(speed) + 1] ?? 1);
  const jump = (icon: "steerLeft" | "steerRight", label: string, direction: 1 | -1) => (
    <IconButton icon={icon} label={label} caption={false} onPress={() => playback.jump(direction)} />
  );
  return (
    <section class="look-back" aria-label={t("look-back")} aria-busy={playback.isLoading.value}>
      <SessionChoice playback={playback} />
      <Button class="go now" title={t("look-back-now-key")} onPress={() => playback.close()}>
        {t("look-back-now")}
      </Button>
      <Scrubber playback={playback} />
      <div class="transport">
        {jump("steerLeft", t("look-back-earlier"), -1)}
        <IconButton
          icon={isPlaying ? "pause" : "play"}
          label={t(isPlaying ? "look-back-pause" : "look-back-play")}
          caption={false}
          class="primary"
          onPress={() => playback.toggle()}
        />
        {jump("steerRight", t("look-back-later"), 1)}
        <Button class="speed figures" aria-label={t("look-back-speed", { speed })} onPress={faster}>
          {`×${speed}`}
        </Button>
      </div>
      <Reading playback={playback} />
    </section>
  );
}

function SessionChoice({ playback }: { playback: Playback }) {
  const [sessions, shown] = [playback.sessions.value, playback.list.value.session];
  const name = ({ number, clips }: PastSession) =>
    dotted(t("session-number", { number }), formatDay(clips[0]?.time ?? 0));
  return (
    <div class="which" title={formatMoment(shown.clips[0]?.time ?? 0)}>
      <Icon name="lookBack" />
      <b>{t("look-back-looking")}</b>
      {sessions.length === 1 ? (
        <small class="cut-short">{name(shown)}</small>
      ) : (
        <select
          aria-label={t("look-back-session")}
          value={sessions.indexOf(shown)}
          onChange={({ currentTarget }) => {
            playback.choose(sessions[Number(currentTarget.value)] ?? shown);
            // Otherwise it would take the arrow keys.
            currentTarget.blur();
          }}
        >
          {sessions.map((session, index) => (
            <option key={session.clips[0]?.number} value={index}>
              {name(session)}
            </option>
          ))}
        </select>
      )}
    </div>
  );
}

function Scrubber({ playback }: { playback: Playback }) {
  const [list, position] = [playback.list.value, playback.position.value];
  const marks = useMemo(() => <Marks list={list} />, [list]);
  return (
    <div class="scrubber">
      {marks}
      <input
        type="range"
        aria-label={t("look-back-time")}
        aria-valuetext={timeText(list.clockAt(position), position)}
        min={0}
        max={list.seconds}
        step="any"
        value={position}
        onInput={({ currentTarget }) => playback.seek(currentTarget.valueAsNumber)}
      />
    </div>
  );
}

function Marks({ list }: { list: ClipList }) {
  const places = new Map<number, Mark>();
  for (const mark of list.marks) {
    const place = Math.round((mark.position / list.seconds) * MARK_PLACES);
    if (!places.has(place) || TROUBLE.includes(mark.kind)) places.set(place, mark);
  }
  return (
    <div class="marks">
      {[...places].map(([place, mark]) => (
        <i
          key={place}
          class={TROUBLE.includes(mark.kind) ? "trouble" : mark.kind}
          style={{ left: `${(100 * place) / MARK_PLACES}%` }}
          title={dotted(timeText(list.clockAt(mark.position), mark.position), markText(mark))}
        />
      ))}
    </div>
  );
}

function Reading({ playback }: { playback: Playback }) {
  const [list, position, { clock }] = [playback.list.value, playback.position.value, playback];
  const since = position - NAMED_S * (playback.isPlaying.value ? playback.speed.value : 1);
  const mark = list.marks.findLast((it) => it.position > since && runUpTo(it) <= position);
  return (
    <div class="reading figures">
      <p>
        {clock !== undefined && <b>{timeOfDay(clock)}</b>}{" "}
        <small>{`${formatDuration(position)} / ${formatDuration(list.seconds)}`}</small>
      </p>
      <p class={mark && TROUBLE.includes(mark.kind) ? "cut-short warning" : "cut-short"}>{mark && markText(mark)}</p>
    </div>
  );
}

function timeText(clock: number | undefined, position: number): string {
  return clock === undefined ? formatDuration(position) : timeOfDay(clock);
}

function markText({ kind, name }: Mark): string {
  const id = `look-back-moment-${kind}`;
  return isMessage(id) ? t(id, { name: name ?? t("some-train") }) : "";
}
