## The train graph

graph-absent-too-large = Diese Anlage ist zu groß für einen Bildfahrplan.
graph-all-trains = Alle Züge
graph-arrival = Ankunft
graph-at = in { $name }
graph-between = zwischen { $one } und { $other }
graph-calls-help = Kursive Zeiten sind Prognosen. Ein Zug ohne Ankunft fährt durch.
graph-clear-way = freie Fahrt
graph-conflict = Konflikt
graph-course-actual = Ist
graph-course-expected = Prognose
graph-course-planned = Soll
graph-earlier = Früher
graph-empty = Der Bildfahrplan zeigt Züge mit Lok. Es gibt noch keine.
graph-event-clash = Laut Fahrplan treffen sich { $train } und { $other } { $where } auf eingleisiger Strecke
graph-event-deadlock = { $train } fährt sich { $where } fest und wartet auf { $other }
graph-event-held = { $train } wartet { $where } auf { $other }
graph-event-late = { $train } fährt { $where } { $minutes } min zu spät ab
graph-event-meet = { $train } kreuzt { $where } mit { $other }
graph-event-other = { $train } braucht { $where } Aufmerksamkeit
graph-event-overtaking = { $train } überholt { $other } { $where }
graph-events = Kreuzungen und Konflikte
graph-later = Später
graph-loading = Der Bildfahrplan wird berechnet…
graph-meet = Kreuzung
graph-no-clock = Es gibt keine Modelluhr. Die Zeiten sagen daher, wie lange die Anlage schon läuft.
graph-no-end = { $text }, auch um { $time } noch
graph-no-events = Bis { $time } sind keine zu erwarten.
graph-no-plan = Noch ist nichts geplant. Gib Halten in der Fahrplantabelle Abfahrtszeiten.
graph-now = Jetzt
graph-on-the-line = auf der Strecke
graph-picture = Bildfahrplan, mit der Zeit nach rechts und den Orten nach unten
graph-place = Ort
graph-ring = ↑ oben weiter
graph-stale = Dieser Bildfahrplan ist veraltet. { $reason }
graph-stopped = Solange die Modelluhr steht, gibt es keine Prognose.
graph-until = { $text }, bis { $time }

## The timetable

timetable-add = Einem Zug einen Fahrplan geben
timetable-empty = Kein Zug hat einen Fahrplan, und es gibt keine Zugläufe.
timetable-every = Die Zeiten wiederholen sich alle { $minutes } min
timetable-insert = Halt nach { $stop } einfügen
timetable-next-day = Halt { $number } hat eine frühere Zeit als der davor. Der Zug wartet dort also bis zum nächsten Tag.
timetable-next-round = Halt { $number } hat eine frühere Zeit als der davor. Der Zug wartet dort also bis zum nächsten Takt.
timetable-number = Nr.
timetable-of = Fahrplan: { $name }
timetable-other-stops = Neue Halte gelten ab dem nächsten Fahrtag
timetable-overtaken = Jemand hat diese Tabelle inzwischen geändert. Speichern ersetzt diese Änderungen.
timetable-repeats = Wiederholt sich
timetable-stop = Halt
