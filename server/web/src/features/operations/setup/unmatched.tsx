// The tracks of a file that no spot is named after. A dispatcher matches each by pointing at the layout's own track.

import { useEffect } from "preact/hooks";
import { freeId } from "../../../model/ids";
import { spotKindName } from "../../../model/words/names";
import type { UnmatchedTrack } from "../../../protocol";
import { dotted, t } from "../../../text/messages";
import { Button } from "../../../ui/buttons";
import { Hint, List, Row, Section } from "../../../ui/lists";
import { useLayout } from "../../context";

export function Unmatched({ tracks, askAgain }: { tracks: UnmatchedTrack[]; askAgain(): Promise<void> }) {
  const { session, railway, pointer } = useLayout();
  useEffect(() => () => pointer.hold(undefined), []);
  /** A spot that is there is renamed, and plain track becomes one. */
  const match = async ({ spotName: name, kind }: UnmatchedTrack, edge: string) => {
    const old = [...railway.spots.values()].find(({ edges }) => edges.includes(edge));
    const spot = old ? { ...old, name } : { id: freeId(name, [...railway.spots.keys()]), name, kind, edges: [edge] };
    const isDone = await session.order({ type: "setSpot", spot, spread: !old });
    if (isDone) await askAgain();
    return isDone;
  };
  const point = (track: UnmatchedTrack) =>
    pointer.hold({
      prompt: t("prompt-spot", { name: track.spotName }),
      find(aim) {
        const place = aim.track();
        return place && { position: place.position, use: () => match(track, place.edge) };
      },
    });
  return (
    <Section title={`${t("setup-unmatched")} (${tracks.length})`}>
      <Hint>{t("setup-unmatched-help")}</Hint>
      <List items={tracks}>
        {(track) => (
          <Row
            key={`${track.location}\n${track.name}`}
            name={track.name}
            remark={dotted(
              track.location,
              spotKindName(track),
              track.vehicles > 0 && t("vehicles", { count: track.vehicles }),
            )}
          >
            <Button aria-label={t("setup-point-at", { name: track.spotName })} onPress={() => point(track)}>
              {t("setup-point")}
            </Button>
          </Row>
        )}
      </List>
    </Section>
  );
}
