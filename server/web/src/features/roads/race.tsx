// A race: its countdown, its standings as they change, and its result.

import { useEffect } from "preact/hooks";
import { paintOf } from "../../model/railway/cars";
import type { Railway } from "../../model/railway/railway";
import { obstacleName, roadName } from "../../model/words/names";
import type { Race, Standing } from "../../protocol";
import { isSmallScreen } from "../../settings/preferences";
import { dotted, t } from "../../text/messages";
import { formatDuration } from "../../text/units";
import { Button } from "../../ui/buttons";
import { useEvery } from "../../ui/hooks";
import { Icon } from "../../ui/icon";
import { List, Swatch } from "../../ui/lists";
import { closePanels, firstPanel, hasPanel, Panel, showPanel } from "../../ui/panels";
import { useLayout } from "../context";

const GO_S = 1;
const SHOWN_EVERY_MS = 100;
const RACE = { name: "race", passive: true };

/** The race on the picked car's road, or else the latest. */
function useRace(): Race | undefined {
  const { railway, carControls } = useLayout();
  const { races } = railway.traffic;
  const [latest] = [...races.values()].sort((one, other) => other.startTick - one.startTick);
  return races.get(carControls.car?.road ?? "") ?? latest;
}

export function Countdown() {
  const race = useRace();
  return race ? <CountdownOf race={race} /> : null;
}

function CountdownOf({ race }: { race: Race }) {
  const seconds = useLayout().railway.traffic.timeOf(race);
  useEvery(SHOWN_EVERY_MS);
  if (seconds >= GO_S) return null;
  return (
    <div class="countdown" role="timer" aria-live="assertive">
      {seconds >= 0 ? t("race-go") : Math.ceil(-seconds)}
    </div>
  );
}

/** The picked car's place, or else the leader's. It shows a new race's standings where there is room. */
export function RaceSummary() {
  const [{ railway, carControls }, race] = [useLayout(), useRace()];
  useEffect(() => {
    if (race && !isSmallScreen.value && !hasPanel.value) showPanel(<Standings />, RACE);
    if (!race && firstPanel.value === RACE.name) closePanels();
  }, [race?.startTick]);
  const place = Math.max(race?.standings.findIndex(({ car }) => car === carControls.car?.id) ?? 0, 0);
  const standing = race?.standings[place];
  if (!race || !standing || firstPanel.value === RACE.name) return null;
  return (
    <Button class="note summary" title={t("race-standings")} onPress={() => showPanel(<Standings />, RACE)}>
      <Icon name="road" />
      <span class="cut-short">{`${place + 1}. ${racerName(railway, standing)}`}</span>
      <small>{progressOf(race, standing)}</small>
    </Button>
  );
}

function Standings() {
  const [{ railway, carControls }, race] = [useLayout(), useRace()];
  const { traffic } = railway;
  useEvery(10 * SHOWN_EVERY_MS);
  if (!race) return null;
  const isOver = race.standings.every(({ seconds }) => typeof seconds === "number");
  const time = isOver ? t("race-result") : formatDuration(Math.max(traffic.timeOf(race), 0));
  return (
    <Panel title={t("race-on", { road: roadName(traffic.road(race.road)) })}>
      <strong class="figures">{dotted(t("laps", { count: race.laps }), time)}</strong>
      <List items={[...race.standings.entries()]} label={t("race-standings")}>
        {([index, standing]) => (
          <li key={standing.car} class={standing.car === carControls.car?.id ? "row own" : "row"}>
            <Swatch colour={paintOf(traffic.cars.get(standing.car) ?? { id: standing.car })}>{index + 1}</Swatch>
            <span class="about">{racerName(railway, standing)}</span>
            <small class="figures">{progressOf(race, standing)}</small>
          </li>
        )}
      </List>
    </Panel>
  );
}

function racerName(railway: Railway, { car }: Standing): string {
  return obstacleName(railway, car) ?? t("car");
}

/** Its time, once it has finished. */
function progressOf({ laps: all }: Race, { laps, seconds }: Standing): string {
  return typeof seconds === "number"
    ? formatDuration(seconds, 2)
    : t("race-lap", { lap: Math.min(laps + 1, all), all });
}
