# German. It is machine-written, and no German speaker has checked it.

## Everywhere

any = Beliebig
cancel = Abbrechen
clear = Leeren
close = Schließen
colour = Farbe
copy = Kopieren
copied = Kopiert
copy-by-hand = Kopiere den markierten Text
delete = Löschen
details = Einzelheiten
done = Fertig
download = Herunterladen
download-it = Speichern: { $name }
change-it = { $name } ändern
erase = Tilgen
go-back = Zurück
kind = Art
link = Link
link-only-here = Dieser Link gilt nur auf diesem Rechner. Starte den Server mit --share, um andere hereinzulassen.
manage = Verwalten
manage-it = { $name } verwalten
more = Mehr
next = Weiter
no = Nein
none-yet = Noch nichts.
open = Öffnen
optional = Freiwillig
page-outdated = Dieser Teil der Seite ließ sich nicht laden. Prüfe die Verbindung und lade die Seite neu.
qr-code = QR-Code des Links
redo = Erneut
remove = Entfernen
remove-it = { $name } entfernen
rename = Umbenennen
rename-it = { $name } umbenennen
replace = Ersetzen
revoke = Widerrufen
save = Speichern
set = Einstellen
show = Zeigen
show-more = Mehr zeigen ({ $count })
show-where = Zeigen: { $name }
undo = Rückgängig
undo-takes-back = „Rückgängig“ beim Bauen nimmt es zurück.
until = bis { $time }
yes = Ja
you = du
add = Hinzufügen
nothing = Nichts
print = Drucken
words-another = Weiteres hinzufügen

## Counts

axles =
    { $count ->
        [one] { $count } Achse
       *[other] { $count } Achsen
    }
count-cars =
    { $count ->
        [one] { $count } Auto
       *[other] { $count } Autos
    }
count-roads =
    { $count ->
        [one] { $count } Straße
       *[other] { $count } Straßen
    }
count-scenery =
    { $count ->
        [one] { $count } Landschaftsteil
       *[other] { $count } Landschaftsteile
    }
count-signals =
    { $count ->
        [one] { $count } Signal
       *[other] { $count } Signale
    }
count-trains =
    { $count ->
        [one] { $count } Zug
       *[other] { $count } Züge
    }
labels =
    { $count ->
        [one] { $count } Beschriftung
       *[other] { $count } Beschriftungen
    }
laps =
    { $count ->
        [one] { $count } Runde
       *[other] { $count } Runden
    }
moves =
    { $count ->
        [one] { $count } Rangierfahrt
       *[other] { $count } Rangierfahrten
    }
outlines =
    { $count ->
        [one] { $count } Umriss
       *[other] { $count } Umrisse
    }
pieces =
    { $count ->
        [one] { $count } Gleisstück
       *[other] { $count } Gleisstücke
    }
vehicles =
    { $count ->
        [one] { $count } Fahrzeug
       *[other] { $count } Fahrzeuge
    }
count-changed-vehicles =
    { $count ->
        [one] { $count } Fahrzeug geändert
       *[other] { $count } Fahrzeuge geändert
    }
count-locations =
    { $count ->
        [one] { $count } Ort
       *[other] { $count } Orte
    }
count-new-vehicles =
    { $count ->
        [one] { $count } neues Fahrzeug
       *[other] { $count } neue Fahrzeuge
    }
count-services =
    { $count ->
        [one] { $count } Zuglauf
       *[other] { $count } Zugläufe
    }
count-spots =
    { $count ->
        [one] { $count } Ladestelle
       *[other] { $count } Ladestellen
    }
count-types =
    { $count ->
        [one] { $count } Fahrzeugtyp
       *[other] { $count } Fahrzeugtypen
    }

## What things are called

body-boxcar = Güterwagen
body-caboose = Begleitwagen
body-coach = Reisezugwagen
body-diesel = Diesellok
body-flatcar = Flachwagen
body-hopper = Schüttgutwagen
body-railcar = Triebwagen
body-shunter = Rangierlok
body-steam = Dampflok
body-tanker = Kesselwagen
car = Auto
cars = Autos
car-bus = Bus
car-kart = Kart
car-lorry = Lastwagen
car-saloon = Limousine
cut-name = { $first } und { $more } weitere
engine = Lok
member-admin = Administrator
member-keeper = Vereinsverwaltung
member-visitor = Besucher
place-near = bei { $name }
place-track = Gleis { $place }
road = Straße
roads = Straßen
side-left = Links
side-middle = Mitte
side-right = Rechts
side-straight = Geradeaus
switch-position = Stellung { $number }
train = Zug
trains = Züge
turnout = Weiche
turnouts = Weichen
turnout-number = Weiche { $number }
turntable-number = Drehscheibe { $number }
wagon = Wagen
wagons = Wagen

## In the place of a name that is not known. Each starts its sentence, but for the place.

some-car = Dieses Auto
some-member = Jemand anderes
some-obstacle = Etwas
some-place = dort
some-train = Dieser Zug
some-turnout = Diese Weiche
some-wagon = Ein Wagen außer Sicht

## Roles

role = Rolle
role-viewer = Zuschauer
role-driver = Lokführer
role-dispatcher = Fahrdienstleiter
role-builder = Gleisbauer
role-owner = Eigentümer
role-viewer-may = Zuschauer: sieht zu, schreibt
role-driver-may = Lokführer: fährt Züge
role-dispatcher-may = Fahrdienstleiter: leitet den Betrieb
role-builder-may = Gleisbauer: verlegt auch Gleise
role-owner-may = Eigentümer: darf alles

## Fields, by the server's names for them

field-angle = Winkel
field-axles = Achsen
field-bank = Neigung
field-count = Wagen
field-deltaEss = Schub
field-departure = Abfahrt
field-dwell = Halt, s
field-every = Zeiten wiederholen sich alle, min
field-heading = Richtung
field-height = Höhe
field-laps = Runden
field-lean = Neigung
field-leanTwists = Neigung: Drehungen
field-leanWaveAngle = Neigung: Wellenwinkel
field-leanWaves = Neigung: Wellen
field-length = Länge
field-name = Name
field-number = Nummer
field-offset = Achse
field-other = Diese Zahl
field-points = Punkte
field-radius = Radius
field-rate = Zeitfaktor
field-reason = Grund, für die Eigentümer
field-rise = Anstieg
field-sections = Abschnitte
field-speed = Geschwindigkeit
field-speedLimit = Tempolimit
field-start = Ab Punkt
field-time = Uhrzeit
field-turn = Schwenk
field-turnTwists = Schwenk: Drehungen
field-turnWaveAngle = Schwenk: Wellenwinkel
field-turnWaves = Schwenk: Wellen
field-width = Breite
field-mark = Halterkürzel
field-maxLength = Höchstlänge

## Getting in

entry-already-member = Schon Mitglied auf einem anderen Gerät? Wähle dort Menü, Deine Geräte, Gerät hinzufügen, dann bleibst du dieselbe Person.
entry-help = Wähle eine Anlage oder füge den Link ein, den du bekommen hast.
entry-invited = Du bist als { $role } eingeladen.
entry-members-only = Diese Anlage ist nur für Mitglieder. Bitte einen Eigentümer um eine Einladung.
entry-no-server = Der Server antwortet nicht
entry-retrying = Neuer Versuch …
entry-sign-in = Dieser Link meldet dieses Gerät als { $name } ({ $role }) an. Er gilt nur einmal.
entry-title = Eine Modellbahn für alle
entry-unknown-token = Dieser Schlüssel ist hier unbekannt. Bitte einen Eigentümer um einen neuen Link.
join = Beitreten
layouts = Anlagen
layout-as = als { $name } ({ $role })
layout-here = { $count } anwesend
layout-new = Neue Anlage
layout-new-empty = Neue leere Anlage
layout-new-toy = Neue Spielbahn
link-elsewhere = Dieser Link gehört zu einer anderen Adresse. Öffne ihn direkt.
link-or-token = Link oder Schlüssel
sign-in = Anmelden
your-name = Dein Name

## The screen

clock-stopped = steht
connecting = Verbinde …
connection-lost = Verbindung verloren. Verbinde neu …
crowded = Es sind zu viele Züge, um alle zu zeigen. Zoome heran.
crowded-far = Es sind zu viele Züge, um alle zu zeigen. Zoome näher an deinen Zug heran.
fast-clock = Modelluhr
in-the-way = Im Weg
locked = verschlossen
menu = Menü
menu-club = Der Verein
menu-railway = Die Bahn
menu-you = Du
paused = Angehalten
tasks = Aufgabe
task-build = Bauen
task-dispatch = Fahrdienst
task-drive = Fahren
view = Ansicht
view-cab = Lok
view-follow = Folgen
view-map = Karte
view-map-of-layout = Karte der Anlage
view-orbit = Frei
view-railway = Die Bahn
zoom-fit = Alles zeigen
zoom-in = Vergrößern
zoom-out = Verkleinern
search = Suchen
search-in-view = Auf einer so großen Anlage werden nur Züge im Blickfeld gefunden.
search-nothing = Nichts heißt so.
search-results = Gefunden
search-what = Zug, Wagen, Ladestelle oder Weiche

## Settings

as-browser = Wie der Browser
language = Sprache
language-machine-written = Die deutschen Texte sind maschinell geschrieben und von keinem Muttersprachler geprüft.
lengths = Längen
playful = Verspielt: Züge federn, neigen sich und springen
settings = Einstellungen
sound = Ton
speeds = Geschwindigkeiten
unit-feet = Fuß
unit-kmh = Kilometer pro Stunde
unit-metres = Meter
unit-mph = Meilen pro Stunde

## The cab

ahead-facing = { $distance } bis { $turnout }
ahead-trailing = { $distance } bis { $turnout }, stumpf
ahead-none = Keine Weiche voraus
ahead-locked = { $state } · verschlossen
ahead-throw = { $state } · stellen
blocked-car = { $other } steht auf dem Gleis
blocked-crossing = { $other } ist im Weg
blocked-end_of_track = Gleisende
blocked-fouling = { $other } steht nicht grenzzeichenfrei
blocked-other = { $other } ist im Weg
blocked-switch = { $other } liegt falsch
blocked-train = Puffer an Puffer: { $other }
cab = Führerstand
cab-fold = Führerstand einklappen
cab-unfold = Führerstand ausklappen
consist = Fahrzeuge und Kupplungen
couple = Kuppeln
couple-to = Ankuppeln: { $other }
uncouple = { $vehicle } abkuppeln
direction = Fahrtrichtung
driver-no-engine = Keine Lok. Schiebe mit den Pfeilen.
driver-none = Zum Fahren schieben
driver-other = { $name } fährt
driver-robot = Fährt selbst
driver-robot-take-over = Fährt selbst: Regler übernimmt
driver-short-robot = auto
driver-watching = Du siehst zu
driver-you = Du fährst
forward = Vor
reverse = Zurück
give = Abgeben
give-train = Zug abgeben
take = Nehmen
take-train = Zug nehmen
take-it = Übernehmen
hand-over = Übergeben: { $train }
hand-over-nobody = Gerade ist kein anderer Lokführer da.
horn = Pfeife
jump = Sprung
lights = Licht
no-trains = Hier gibt es noch keine Züge.
no-trains-in-view = Keine Züge im Blickfeld.
nudge-back = Ein Stück zurück
nudge-forward = Ein Stück vor
release = Freigeben
release-help = Den Zug für andere freigeben
shunt = Rangieren
shunt-help = Feiner Regler und kurze Schritte zum Rangieren
signal-green = Grün in { $distance }
signal-yellow = Gelb in { $distance }
signal-red = Rot in { $distance }
signal-none = Kein Signal
speed-limit-of = Tempolimit { $speed }
stop = Halt
stop-all = Alle halt
throttle = Fahrregler
driver-job-robot = Ein Roboter fährt

## The first drive

lesson = Erste Fahrt
lesson-again = Die ersten Schritte noch einmal zeigen
lesson-skip = Die ersten Schritte überspringen
lesson-throttle = Schiebe den Regler nach rechts, und dein Zug fährt los.
lesson-stop = Schiebe ihn zurück, um zu bremsen. „Halt“ stoppt sofort.
lesson-signals = Du siehst das nächste Signal: bei Gelb bremsen, bei Rot halten.
lesson-turnouts = Die Weichentaste stellt die nächste Weiche auf deinem Weg.
lesson-shunting = Mit „Rangieren“ fährst du langsam an Wagen heran und kuppelst.

## What others have done to you

notice-all-stopped = { $name } hat alle Züge angehalten
notice-given = { $train } wurde dir übergeben
notice-given-running = { $train } wurde dir übergeben und fährt
notice-red = Du hast ein rotes Signal überfahren
notice-red-braked = Du hast ein rotes Signal überfahren, und dein Zug wurde gebremst
notice-released = { $train } wurde freigegeben und gehört nicht mehr dir
notice-removed = { $train } wurde vom Gleis genommen
notice-role = Deine Rolle ist jetzt { $role }
notice-scheduled = { $train } hat einen Fahrplan bekommen und fährt jetzt selbst
notice-stopped = { $train } wurde für dich angehalten
notice-taken = { $name } fährt jetzt { $train }
notice-job-done = { $name } ist erledigt. Freie Fahrt!
notice-job-lost = { $name } ist nicht mehr dein Dienst
notice-session = Ein Fahrtag hat begonnen
notice-session-end = Der Fahrtag ist beendet

## Jobs and spots

deal = Austeilen
jobs = Aufträge
job-to = { $wagon } nach { $spot }
jobs-clear = Liste leeren
jobs-clear-warning = Die Rangierliste wird samt Fahrten und Zeit gelöscht.
jobs-deal = Aufträge austeilen
jobs-deliver = Stelle jeden an seiner Ladestelle ab:
jobs-finished = Alles erledigt. Freie Fahrt!
jobs-kind-deliver = Wagen zustellen
jobs-kind-makeUp = Einen Zug der Reihe nach bilden
jobs-make-up = Von der Lok aus:
jobs-none = Es gibt keine Aufträge.
jobs-seed-help = Dieselbe Startzahl ergibt dieselben Aufträge, solange die Wagen gleich stehen.
jobs-seed-present = Diese Liste hat { $seed }.
seed = Startzahl
to-do = Offen
on-this-layout = Auf dieser Anlage
spots = Ladestellen
spot-extend = Gleis hinzufügen: { $name }
spot-help = Eine Ladestelle reicht bis zur nächsten Weiche oder zum Prellbock.
spot-industry = Betrieb
spot-industry-takes = Güterwagen
spot-platform = Bahnsteig
spot-platform-takes = Reisezugwagen
spot-yard = Abstellgleis
spot-yard-takes = alle Wagen
spot-point = Auf ihr Gleis zeigen
spot-remove-warning = { $name } wird wieder ein gewöhnliches Gleis.
jobs-par = Par { $par }
jobs-robot = Einem Roboter überlassen
spot-interchange = Übergabe
spot-interchange-takes = Wagen für andere Züge
spot-staging = Schattenbahnhof
spot-staging-takes = der Rest der Welt
spot-needs-location = Fahrtage nutzen nur Ladestellen, die zu einem Ort gehören.
spot-rate = Bestellte Wagen je Fahrtag
spot-rate-usual = So viele wie passen
spot-receives = Empfängt
spot-ships = Versendet

## Operating sessions

session = Fahrtag
session-board = Dienstplan
session-end = Fahrtag beenden
session-end-warning = Einige Dienste sind nicht erledigt. Ihre Wagen bleiben stehen und laufen beim nächsten Mal von dort weiter.
session-help = Übernimm einen Dienst, dann bekommst du seine Lok und seine Wagenliste.
session-help-robots = Übernimm einen Dienst, auch wenn ein Roboter ihn begonnen hat. Du bekommst seine Lok und seine Wagenliste.
session-invites =
    { $count ->
        [one] Fahrtag! Übernimm den letzten Dienst.
       *[other] Fahrtag! Übernimm einen von { $count } Diensten.
    }
session-needs-setup = An einem Fahrtag bringen Zugpersonale Wagen von Ort zu Ort. Highball kann Orte, Wagen und Züge aus deinem Gleisplan vorschlagen.
session-none = Gerade ist kein Fahrtag. Ein Fahrdienstleiter kann einen beginnen.
not-dealt = Nicht ausgeteilt
session-number = Fahrtag { $number }
session-progress = { $done } von { $all } zugestellt
session-robots = Roboter fahren die freien Dienste
session-start-alone = Ohne Roboter beginnen
session-start-help = Jeder Zuglauf wird ein Dienst. Roboter können die fahren, die niemand übernimmt.
session-start-robots = Mit Robotern beginnen
give-up = Abgeben
job-free = Frei
job-give-up-it = { $name } abgeben
job-held = { $name } fährt ihn
job-nothing = Diesmal nichts zu tun
job-release-it = { $name } freigeben
job-robot = Roboter: { $doing }
job-take = Dienst nehmen
job-take-it = Dienst nehmen: { $name }
job-to-engine = Zu deiner Lok
job-unfinished = Nicht erledigt
job-yours = Dein Dienst
line-fetch = { $wagon } abholen
line-for = nach { $spot }
line-pick-up = { $wagon } von { $spot } abholen
line-set-out = { $wagon } bei { $spot } abstellen
manifest = Wagenliste
manifest-departs = Abfahrt { $time }
manifest-no-work = Hier ist nichts zu tun.
manifest-of = Wagenliste für { $name }
paper-from = Von
paper-pick-up = Abholen
paper-set-out = Abstellen
paper-work = Arbeit
print-manifests = Alle Wagenlisten
print-switch-lists = Rangierlisten
switch-list-of = Rangierliste für { $name }
report = Bericht zum Fahrtag { $number }
report-delivered =
    { $count ->
        [one] { $count } Wagen hat sein Ziel erreicht.
       *[other] { $count } Wagen haben ihr Ziel erreicht.
    }
report-misplaced = Woanders abgestellt
report-misplaced-help = Sie laufen von dort weiter, wo sie stehen.
session-standby = Sobald ein Dienst übernommen ist, fahren Roboter die übrigen.

## Robots, hints, and why work cannot be done

another-train = einen anderen Zug
next-stop = nächster Halt
some-wagons = Wagen
robot = Roboter
robot-coupling = Holt { $wagons }
robot-leaving = Stellt { $wagons } ab
robot-parking = Fährt seine Lok aus dem Weg
robot-planning = Überlegt, was zu tun ist …
robot-running = Unterwegs, Ziel: { $place }
robot-stuck = Kommt nicht weiter. { $reason }
robot-waitingForJob = Wartet auf { $other }
robot-waitingForTime = Wartet auf die Abfahrtszeit
robot-waitingForTrain = Wartet auf { $other }
robot-working = Bei der Arbeit
hint = Tipp
hint-again = Von hier aus neu fragen
hint-none = Es ist nichts mehr zu tun.
hint-reversals =
    { $count ->
        [one] Unterwegs einmal die Richtung wechseln
       *[other] Unterwegs { $count }-mal die Richtung wechseln
    }
hint-reverse = { $number }. Hier umkehren
hint-stop = Hier halten
hint-throw = Weichen stellen
hint-turnouts = Zuerst zu stellende Weichen
step-coupling = An { $wagons } kuppeln
step-leaving = { $wagons } abstellen
step-parking = Die Lok aus dem Weg fahren
step-running = Weiterfahren, Ziel: { $place }
reason-blocked = Eine andere Lok steht im einzigen Weg.
reason-engineBusy = Die Lok fährt oder hat einen eigenen Fahrplan.
reason-noEngine = Die Lok steht nicht auf dem Gleis.
reason-noPlan = Die Lok kommt nicht an das richtige Ende des Wagens, oder das Ausziehgleis ist zu kurz.
reason-noRoom = Die Ladestelle ist voll.
reason-noService = Kein Zuglauf führt vom Wagen zu seiner Ladestelle.
reason-noWay = Kein Gleis führt von der Lok zum Wagen oder zu seiner Ladestelle.
reason-other = Es wurde kein Weg gefunden.
reason-tooLong = Der Zug wäre zu lang.

## Locations, services and wagons, and setting them up

business = Der Betrieb der Bahn
car-types = Wagengattungen
column-at = Standort
column-load = Ladung
column-name = Fahrzeug
column-to = Ziel
column-type = Gattung
fleet = Alle Wagen
fleet-load = Änderungen aus einer CSV-Datei laden
fleet-no-spot = An keiner Ladestelle
fleet-save = Als CSV speichern
fleet-sort = Sortieren nach
load-empty = leer
waybill-none = Noch kein Ziel
location = Ort
locations = Orte
location-help = Ein Ort ist eine Stadt, ein Rangier- oder ein Schattenbahnhof. Unter Ladestellen ordnest du ihm Gleise zu.
location-none = Keiner
services = Zugläufe
service-add = Zuglauf hinzufügen
service-add-stop = Halt hinzufügen
service-help = Ein Zuglauf ist ein Zug, der an jedem Fahrtag fährt. Neue Zeiten gelten sofort, andere Änderungen ab dem nächsten.
service-length = Höchstlänge
service-needs-engine = Wähle eine Lok.
service-needs-location = Ein Zuglauf hält an Orten. Lege zuerst welche an.
service-remove-warning = { $name } fährt dann nicht mehr. Seine Lok bleibt auf dem Gleis.
setup = Vorschlag
setup-accept = Übernehmen
setup-accept-start = Übernehmen und beginnen
setup-done = Der Vorschlag ist übernommen.
setup-draw = Stattdessen eine Anlage dafür zeichnen
setup-files = JMRI-Dateien oder eine CSV wählen oder hier ablegen
setup-forbidden = Nur ein Fahrdienstleiter kann Wagen und Zugläufe laden.
setup-goes-too = Braucht etwas, das weggelassen wird
setup-help = Wähle ab, was du nicht willst. Alles lässt sich später ändern.
setup-keep = { $name } behalten
setup-needs-layout = Diese Datei fügt einer Anlage Fahrzeuge hinzu. Öffne eine und lege sie dort ab.
setup-nothing = Es gibt nichts Neues einzurichten.
setup-places = Orte und Ladestellen
setup-point = Zeigen
setup-point-at = Auf { $name } zeigen
setup-propose = Betrieb einrichten
setup-refused = Das lässt sich nicht einrichten
setup-unmatched = Gleise ohne Ladestelle
setup-unmatched-help = Zeige jeweils auf das Gleis, dann bekommt es sofort diesen Namen. Die übrigen werden samt Wagen weggelassen.
setup-waiting = Ein Vorschlag wird erstellt …
setup-wrong-file = Wähle JMRIs Operations-Dateien oder ihr Zip, eine Lokliste oder eine CSV-Datei.
setup-wrong-folder = In diesem Ordner sind keine Operations-Dateien von JMRI.
setup-dealing = Der Vorschlag ist übernommen. Die Dienste werden geplant …

## Dispatching

clock = Uhr
clock-help = Beim Faktor 6 dauert eine Stunde zehn Minuten; 0 hält die Uhr an. Das Tageslicht folgt ihr.
clock-remove = Uhr entfernen
in-view = Im Blickfeld
lock-it = { $name } verschließen
no-turnouts = Diese Anlage hat keine Weichen.
on-the-track = Auf dem Gleis
pause = Pause
resume = Fortsetzen
routes = Fahrstraßen
route-cancel = Auflösen
route-held = aufgelöst, bleibt für einen fahrenden Zug
route-of-train = die Fahrstraße für { $train } bis { $place }
route-set = Fahrstraße stellen
route-start = Start
route-title = { $train } bis { $stop }
route-to-place = die Fahrstraße bis { $place }
route-to-spot = Zur Ladestelle
schedule = Fahrplan
schedules = Fahrpläne
schedule-add-spot = Ladestelle
schedule-at = Hält: { $stop }
schedule-to = Ziel: { $stop }
schedule-calling = Hält hier
schedule-deadlocked = Festgefahren: Kein Zug kann ausweichen. Fahre einen von Hand weg.
schedule-deadlocked-by = Festgefahren: { $other } kann nicht ausweichen
schedule-due = Abfahrt { $time }
schedule-finished = Fahrplan beendet
schedule-forwards = Nur vorwärts
schedule-late = { $minutes } min verspätet
schedule-needs-clock = Abfahrtszeiten gelten nur mit einer Modelluhr.
schedule-needs-stop = Wähle mindestens einen Halt.
schedule-none = Kein Fahrplan
schedule-of = Fahrplan: { $train }
schedule-point = Auf Halte zeigen
schedule-remove = Fahrplan entfernen
schedule-repeat = Wiederholen
schedule-resume = Fahrplan fortsetzen
schedule-start = Fahrplan starten
schedule-suspended = Fahrplan ruht · nächster Halt: { $stop }
schedule-waits = wartet
schedule-waits-for = wartet ({ $other })
signal-rule = Am roten Signal vorbei
signal-rule-brake = Bremsen, Tempolimits einhalten
signal-rule-tell = Dem Lokführer melden
stop-number = Halt { $number }
train-add = Zug aufgleisen
train-choose-vehicles = Wähle die Fahrzeuge, von vorn nach hinten.
train-express = Schnellzug
train-goods = Güterzug
train-special = Sonderzug
train-toy = Bimmelbahn
train-make-up = Selbst zusammenstellen
train-needs-vehicle = Wähle mindestens ein Fahrzeug.
train-put = Aufgleisen
train-remove-warning = { $name } wird vom Gleis genommen.
where = Wo
where-i-point = Wohin ich zeige
roster = Fuhrpark
roster-help = Die eigenen Fahrzeuge des Vereins, neben den eingebauten Typen.
axles-ambiguous = „{ $text }“ kann ein Abstand sein oder mehrere. Trenne Achsen mit einem Semikolon.
axles-help = Gib für jede Achse den Abstand von vorn an, etwa 1,5; 7,5. Verbinde die Achsen eines Drehgestells mit +.
axles-unreadable = „{ $text }“ ist kein Abstand.
stock-add = Fahrzeug hinzufügen
stock-new = Ein neues Fahrzeug
stock-powered = Es hat einen Antrieb
stock-remove-warning = { $name } wird aus dem Fuhrpark gestrichen.

## Pointing

option-another-start = Anderer Start
option-anywhere = Irgendwo
option-at-start = Am Start
option-last-point-off = Letzten Punkt weg
option-lay-road = Straße bauen
option-other-side = Andere Seite
option-put-in = Einbauen
option-remove-all = Alle entfernen
option-signal-all = Überall Signale
option-take-down = Abbauen
option-turn-round = Umdrehen
prompt-car = Zeige auf den Boden für das Auto
prompt-car-road = Zeige auf eine Straße oder den Boden für das Auto
prompt-height = Zeige auf den Stoß, der höher oder tiefer soll
prompt-house = Zeige auf den Boden für ein Haus
prompt-join-first = Zeige auf das erste offene Ende
prompt-join-second = Zeige auf das andere offene Ende
prompt-limit = Zeige auf das Gleisstück für das Tempolimit
prompt-look = Zeige auf die Gleisstücke, die so aussehen sollen
prompt-platform = Zeige neben das Gleis für einen Bahnsteig
prompt-remove = Zeige auf Gleis, Straße oder Landschaft zum Entfernen
prompt-road-next = Zeige auf den nächsten Punkt
prompt-road-start = Zeige auf den Boden, wo die Straße beginnt
prompt-road-under = Die Straße führt { $place } unter erhöhtem Gleis durch, ohne Bahnübergang
prompt-route-goal = Start: { $start }. Zeige auf das Ziel
prompt-route-start = Zeige auf einen Zug, ein Signal oder ein Gleis als Start
prompt-route-to = Ziel: { $goal }. Zeige auf einen Zug, ein Signal oder ein Gleis als Start
prompt-signal = Zeige auf ein Gleis oder ein Signal
prompt-signal-chosen = Dieses Signal, oder zeige erneut
prompt-spot = Zeige auf das Gleis für { $name }
prompt-stop = Zeige auf das Gleis für Halt { $number }
prompt-train = Zeige auf das Gleis für den Zug
prompt-train-turned = Zeige auf das Gleis für den umgedrehten Zug
prompt-tree = Zeige auf den Boden für einen Baum
prompt-turnout = Zeige auf das Gleis für die Weiche

## Roads

car-add = Auto hinzufügen
car-drive = Fahren
car-watch = Zusehen
car-drives-itself = Fährt auf einer Straße selbst
car-input-brake = Bremse
car-input-go = Gas
car-input-left = Links lenken
car-input-right = Rechts lenken
car-park = Parken
car-parked = Geparkt
car-put = Hinstellen
car-remove-warning = { $name } wird weggenommen.
car-self-driving = Fährt selbst
car-send = Automatik
race = Rennen
race-end = Beenden
race-end-on = Rennen beenden: { $road }
race-go = Los!
race-help = Die Autos stellen sich hinter dem Start auf und fahren nach drei Sekunden los.
race-lap = Runde { $lap }/{ $all }
race-on = Rennen: { $road }
race-result = Ergebnis
race-standings = Rangliste
race-start = Rennen starten
roads-and-cars = Straßen und Autos
road-draw = Zeichnen
road-lap = { $length } pro Runde
road-loop = Ein Rundkurs, eine Richtung
road-new = Neue Straße
road-remove-warning = { $name } wird samt ihren Autos entfernt. „Rückgängig“ beim Bauen holt beides zurück.
road-two-way = Beide Richtungen, mit Wendekreisen

## Building

advice-lay = Wähle eine Form und lege sie ans markierte Ende
advice-new-track = Neues Gleis
advice-no-site = Zeige auf ein offenes Ende oder auf freien Boden
bridge = Brücke
bridges = Brücken
bridges-all = Die Kreuzungen sind jetzt Brücken.
bridges-lift = Kreuzungen zu Brücken anheben
bridges-none = Manche Gleise kreuzen andere auf gleicher Höhe. Dort wechseln sich die Züge ab.
bridges-some = Manche Kreuzungen sind jetzt Brücken. Bei den anderen fehlt Platz für Rampen oder Fahrzeuge stehen im Weg; dort wechseln sich die Züge ab.
builder = Gleisbau
build-back = Abbauen
build-close-loop = Schließen
build-turn = Drehen
cleared = Geleert. „Rückgängig“ holt alles zurück.
clear-warning = Alle Gleise, Straßen und Landschaftsteile werden abgebaut. „Rückgängig“ holt alles zurück.
clear-warning-trains = Alle Gleise, Straßen und Landschaftsteile werden samt Zügen und Autos abgebaut. „Rückgängig“ holt alles zurück.
end-number = Ende { $number }
height-help = Das Gleis auf beiden Seiten steigt oder fällt dorthin.
height-title = Höhe des Stoßes
join-by = Anschluss
lay = Legen
lay-left = Links legen
lay-right = Rechts legen
lay-straight = Gerade legen
limit-lift = Limit aufheben
look = Aussehen
look-as-layout = Wie die Anlage
look-concrete = Betonschwellen
look-point = Auf Gleisstücke zeigen
look-single = Einzelne Gleisstücke
look-title = Aussehen der Gleise
look-toy = Holzeisenbahn
look-whole = Ganze Anlage
look-wood = Holzschwellen
path-add-section = Abschnitt hinzufügen
path-closed = Geschlossen: Der letzte Punkt führt zum ersten zurück
path-closed-section = Bei einem geschlossenen Pfad darf kein Abschnitt am letzten Punkt beginnen.
path-edit = Punkte und Abschnitte …
path-not-a-point = „{ $text }“ sind keine drei Zahlen. Schreibe Dezimalzahlen mit Punkt.
path-points-help = Einer pro Zeile, in { $unit }: vor, über und rechts vom Bauende. Der erste ist Punkt 0.
path-remove-section = Abschnitt entfernen
path-section = Abschnitt
path-sections-help = Neigung kippt das Gleis, Schwenk dreht die Wagen.
path-show = Zeigen
scenery-house = Haus
scenery-platform = Bahnsteig
scenery-tree = Baum
shapes = Formen
shape-bankedLeft = Steilkurve links
shape-bankedRight = Steilkurve rechts
shape-corkscrew = Schraube
shape-crossing = Kreuzung
shape-curvedLeft = Bogenweiche links
shape-curvedRight = Bogenweiche rechts
shape-doubleSlip = DKW
shape-easementLeft = Übergang links
shape-easementRight = Übergang rechts
shape-helixLeft = Wendel links
shape-helixRight = Wendel rechts
shape-left = Links
shape-loop = Looping
shape-path = Pfad
shape-ramp = Rampe
shape-right = Rechts
shape-singleSlip = EKW
shape-straight = Gerade
shape-threeWay = Dreiweg
shape-turnoutLeft = Weiche links
shape-turnoutRight = Weiche rechts
shape-turntable = Drehscheibe
shape-wye = Y-Weiche
sizes = Maße
tool-join = Verbinden
tool-limit = Limit
tool-signal = Signal
toy = Spielen
toy-ask-clear = Alles abbauen?
toy-ask-new = Hier neu anfangen?
toy-close-loop = Meinen Kreis schließen
toy-go = Los
toy-in-the-way = Ein Gleis ist im Weg
toy-leave = Spielmodus verlassen
toy-mode = Spielmodus
toy-neither = Keins von beiden
toy-railway = Spielbahn

## Keys

keys = Tasten
keys-anywhere = Überall
keys-building = Beim Bauen
keys-car = Im Auto
keys-train = Im Zug
key-accelerate = Gas geben
key-back = Letztes Gleisstück abbauen
key-brake = Bremsen, dann rückwärts
key-build = Bauen oder wieder fahren
key-camera = Nächste Kamera
key-cap-control = Strg
key-cap-space = Leertaste
key-car = Ins Auto oder zurück zum Zug
key-direction = Richtung wechseln
key-faster = Schneller
key-help = Diese Tasten
key-lay = Gewählte Form legen
key-next-car = Nächstes Auto
key-next-end = Nächstes offenes Ende
key-next-train = Nächster Zug
key-slower = Langsamer
key-throw = Die nächste Weiche stellen
key-uncouple-behind = Hinter so vielen Fahrzeugen abkuppeln
key-uncouple-last = Den letzten Wagen abkuppeln

## Files

export = Exportieren
export-json = Anlagendokument
export-json-use = Alles, zum erneuten Laden in Highball
export-scale = Nenngröße für die Pläne
export-svg = SVG-Plan
export-svg-use = Zum Drucken
export-x3d = X3D-Szene
export-x3d-use = Gleise und Züge für einen 3D-Betrachter
export-xtc = XTrackCAD-Plan
export-xtc-use = Zum Nachbauen
file-line = Zeile { $line }
import = Importieren
import-add-train = Einen Zug aufgleisen
import-adjusted = Geändert
import-carry-on = Weiter
import-imported = Importiert
import-left_out = Ausgelassen
import-other = Zu prüfen
import-ready = Die Anlage ist bereit
kart-beside = Neben das Gebaute legen
kart-choose = { $file } wählen oder hier ablegen
kart-forbidden = Nur Gleisbauer und Eigentümer können eine Straße importieren.
kart-import = SuperTuxKart-Strecke importieren
kart-laid = Die Straße ist gebaut. Autos gibt es im Menü unter „Straßen und Autos“.
kart-name = Kartbahn
kart-needs-layout = Eine SuperTuxKart-Strecke wird zur Straße. Öffne eine Anlage und lege sie dort ab.
kart-needs-quads = Fehlt noch
kart-no-graph = Keine, also bilden die Vierecke eine Runde
kart-on-ground = Auf den Boden stellen
kart-refused = Diese Straße lässt sich nicht bauen
kart-reverse = Andersherum fahren
kart-title = Straße importieren
kart-twice = { $one } und { $other } sind dieselbe Art Datei. Gib die Dateien einer einzigen Strecke an.
kart-wrong-file = Das ist weder eine quads.xml noch eine graph.xml.
layers = Ebenen
layers-help = Nur dieser Bildschirm ändert sich. Züge fahren auch auf ausgeblendeten Gleisen.
layers-hide-all = Alle ausblenden
layers-show-all = Alle zeigen
layout-delete = Diese Anlage löschen
layout-delete-warning = { $name } wird samt Zügen und Mitgliedern für immer gelöscht.
layout-renamed = Die Anlage hat ihren neuen Namen.
record = Aufzeichnen
recording = Aufzeichnung
recording-ended = Die Aufzeichnung ist beendet und hat { $size }.
recording-help = Sie enthält alles, was auf der Anlage geschieht, außer dem Chat, damit sich ein Fehler nachstellen lässt.
recording-none = Es gibt keine Aufzeichnung.
recording-running = Die Aufzeichnung läuft.
recording-warning = Eine frühere Aufzeichnung wird gelöscht.
restore = Zurückholen
save-automatic = automatisch
save-before = Stand davor: { $name } { $deed }
save-delete-warning = Der Speicherstand „{ $name }“ vom { $time } ({ $size }) wird für immer gelöscht.
save-now = Jetzt speichern
save-points = Speicherstände
save-restored = „{ $name }“ ist zurückgeholt
save-restore-warning = Die ganze Anlage geht zurück auf „{ $name }“ vom { $time } ({ $size }). Der jetzige Stand wird vorher gespeichert.
short-name-help = Buchstaben, Ziffern, _ und -
this-layout = Diese Anlage
upload = Plan hochladen oder Datei hier ablegen
upload-afresh = Ganz neu anfangen
upload-as-new = Als neue Anlage
upload-create = Anlage erstellen
upload-drop = Gleisplan, Straße oder JMRI-Dateien ablegen
upload-forbidden = Nur Eigentümer, Vereine und der Administrator können einen Plan hochladen.
upload-in-place = Anstelle von { $name }
upload-keep-name = Den Namen der Anlage behalten
upload-keeps = Die Mitglieder bleiben. Ein Plan behält auch Fuhrpark, Züge, Namen, Ladestellen und Landschaft, soweit sie passen; ein Anlagendokument bringt seine eigenen mit.
upload-keeps-members = Nur die Mitglieder bleiben.
upload-lift = Kreuzungen zu Brücken machen
upload-lift-help = Für Gleise, die durcheinander gezeichnet sind. Bleiben sie ebenerdig, wechseln sich die Züge dort ab.
upload-readable = Highball liest XTrackCAD-Pläne (.xtc, .xtce), SrrTrains-Module (.x3d) und eigene Anlagendokumente (.json).
upload-refused = Dieser Plan lässt sich nicht laden
upload-replace = Anlage ersetzen
upload-short-name = Kurzname für den Link
upload-unsupported = Dateien von { $program } werden nicht unterstützt.

## People

away = abwesend
chat = Chat
chat-message = Nachricht
chat-none = Noch hat niemand etwas gesagt.
chat-placeholder = Sag etwas
driving-these = fährt { $names }
here-now = Gerade hier
people = Leute
send = Senden
ban = Sperren
banned = Gesperrt
ban-addresses =
    { $count ->
        [0] keine Adresse gesperrt
        [one] eine Adresse gesperrt
       *[other] { $count } Adressen gesperrt
    }
ban-done =
    { $count ->
        [0] { $name } ist entfernt. Keine Adresse ist gesperrt, da nur deine eigene bekannt ist. Widerrufe Einladungen, die die Person noch hat.
        [one] { $name } ist entfernt, und die Adresse ist gesperrt.
       *[other] { $name } ist entfernt, und { $count } Adressen sind gesperrt.
    }
ban-help = Die Person wird entfernt. Ihre bekannten Adressen werden gesperrt, außer der, die du gerade benutzt.
ban-it = { $name } sperren?
ban-keep-invitation = Ihre Einladung für andere offen lassen
ban-lift = Aufheben
member = Mitglied
members = Mitglieder
member-add = Mitglied hinzufügen
member-add-directly = Direkt hinzufügen
member-new-link-warning = { $name } ist auf allen Geräten abgemeldet, bis du den neuen Link weitergibst.
member-remove-warning = { $name } kann mit jeder noch offenen Einladung zurückkommen.
invite = Einladen
invite-as = Beitritt als { $role }
invite-lifetime = Gültig für
invite-make = Link erstellen
invite-open = Offene Einladungen
invite-terms = Mit diesem Link kann jeder bis { $time } beitreten. Er wird nur einmal gezeigt.
lifetime-hour = Eine Stunde
lifetime-day = Einen Tag
lifetime-week = Eine Woche
lifetime-month = Einen Monat
lifetime-year = Ein Jahr
visitors-allowed = Jeder darf ohne Einladung zusehen
visitors-link = Link zum Zusehen zeigen
visitors-title = Komm und sieh zu
device = Gerät
devices = Deine Geräte
device-add = Gerät hinzufügen
device-revoke-warning = { $name } wird sofort abgemeldet.
device-since = seit { $time }
device-this = dieses hier
link-for = Der Link für { $name }
link-new = Neuer Link
link-once = Dieser Link meldet ein Gerät an. Er gilt einmal, bis { $time }.
sign-out = Abmelden
sign-out-warning = Dieses Gerät braucht dann einen neuen Link, von einem deiner anderen Geräte oder von einem Eigentümer.
sign-out-others = Überall sonst abmelden
sign-out-others-done = Jetzt ist nur noch dieses Gerät angemeldet.
sign-out-others-warning = Du bekommst einen neuen Schlüssel. Deine anderen Geräte, gekoppelten Handregler und Programme funktionieren dann nicht mehr.
token = Schlüssel
token-for-programs = Der Schlüssel, für Programme
you-are = Du bist { $name } ({ $role }).
throttles = Handregler
throttle-add-code = Hänge in den Einstellungen des Reglers diesen Code an seinen Namen an:
throttle-club-room = Im Vereinsnetz braucht er keinen Code. Mit Code fährt er in deinem Namen.
throttle-code = Kopplungscode
throttle-codes = Kopplungscodes
throttle-code-warning = Der Code wird nur einmal gezeigt. Er wird unverschlüsselt gesendet; widerrufe ihn, wenn du ihn in einem fremden Netz benutzt hast.
throttle-connect = Verbinde eine WiThrottle-App oder einen Handregler mit { $host }, Port { $port }.
throttle-example = Altes Handy
throttle-make-code = Code erstellen
throttle-needs-code = Er braucht einen Kopplungscode und fährt dann in deinem Namen.
throttle-off = Dieser Server nimmt keine WiThrottle-Apps an. Sein Betreiber kann ihn mit --withrottle starten.
throttle-pair = Handregler koppeln
clubs = Vereine
club-add = Verein hinzufügen
club-erase = Verein tilgen
club-erase-warning =
    { $count ->
        [one] { $name } wird samt { $count } Anlage für immer gelöscht.
       *[other] { $name } wird samt { $count } Anlagen für immer gelöscht.
    }
club-exists = Es gibt schon einen Verein { $name }. Wähle einen anderen Kurznamen.
club-export = Alles exportieren
club-new = Ein neuer Verein
club-own = Dein Verein { $name }
club-short-name = Kurzname
club-usage = Anlagen: { $used } von { $layouts }. Jede darf { $pieces } Gleisstücke, { $axles } Achsen und { $connections } Verbindungen haben.
quota-axles = Achsen je Anlage
quota-connections = Verbindungen je Anlage
quota-layouts = Anlagen
quota-pieces = Gleisstücke je Anlage

## The history

everybody = Alle
history = Verlauf
history-driving = Mit Fahrbetrieb
history-list = Was getan wurde
history-older = Ältere zeigen
take-back = Zurücknehmen
take-back-done = Zurückgenommen
take-back-from-here = Ab hier zurücknehmen
take-back-help = Wähle ein Mitglied, um seine Änderungen zurückzunehmen.
take-back-left =
    { $count ->
        [one] Übrig: { $count } Änderung. Räume weg, was im Weg ist, und versuche es erneut, oder hole einen Speicherstand zurück.
       *[other] Übrig: { $count } Änderungen. Räume weg, was im Weg ist, und versuche es erneut, oder hole einen Speicherstand zurück.
    }
take-back-taken =
    { $count ->
        [one] Zurückgenommen: { $count } Änderung von { $name }.
       *[other] Zurückgenommen: { $count } Änderungen von { $name }.
    }
take-back-warning = Was { $name } seit { $time } gebaut, abgebaut oder geändert hat, wird zurückgenommen. Die Arbeit der anderen bleibt.
gone-car = ein Auto
gone-spot = eine Ladestelle
gone-train = einen Zug
gone-turnout = eine Weiche
gone-location = einen Ort
gone-service = einen Zuglauf

## Each follows a member's name. They go by the type of the action.

did-addMember = hat { $name } als { $role } hinzugefügt
did-addPiece = hat Gleis verlegt
did-autopilot = hat für { $train } einen Fahrplan erstellt
did-changeSchedule = hat den Fahrplan für { $train } geändert
did-back = hat das letzte eigene Gleisstück abgebaut
did-ban = hat { $name } gesperrt
did-bridgeCrossings = hat die Kreuzungen zu Brücken angehoben
did-cancelAutopilot = hat den Fahrplan für { $train } entfernt
did-cancelRoute = hat eine Fahrstraße aufgelöst
did-changeMember = hat { $name } zum { $role } gemacht
did-clear = hat die Anlage geleert
did-clearJobs = hat die Rangierliste geleert
did-connect = hat { $place } zwei Enden verbunden
did-couple = hat { $train } angekuppelt
did-dealJobs = hat eine Rangierliste ausgeteilt
did-deleteRecording = hat die Aufzeichnung gelöscht
did-deleteSavePoint = hat den Speicherstand „{ $name }“ gelöscht
did-deltaEss = hat { $train } geschoben
did-endRace = hat ein Rennen beendet
did-extend = hat { $place } Gleis verlegt
did-foundLayout = hat die Anlage für einen Verein erstellt
did-handOver = hat { $train } übergeben
did-insertTurnout = hat { $place } eine Weiche eingebaut
did-invite = hat eine Einladung erstellt
did-join = ist per Einladung als { $role } beigetreten
did-liftBan = hat die Sperre für { $name } aufgehoben
did-lockSwitch = hat { $turnout } verschlossen
did-namePiece = hat ein Gleisstück „{ $name }“ genannt
did-other = hat etwas geändert
did-pair = hat einen Kopplungscode erstellt
did-parkCar = hat { $car } geparkt
did-pause = hat die Anlage angehalten
did-placeCar = hat { $car } hingestellt
did-placeScenery = hat ein Landschaftsteil hingestellt
did-placeSignal = hat ein Signal aufgestellt
did-placeSignals = hat überall Signale aufgestellt
did-placeSuitableTrain = hat einen Zug aufgegleist
did-placeTrain = hat { $train } aufgegleist
did-redo = hat eine Änderung wiederholt
did-release = hat { $train } freigegeben
did-removeCar = hat { $car } entfernt
did-removeMember = hat { $name } entfernt
did-removePiece = hat ein Gleisstück abgebaut
did-removeRoad = hat eine Straße entfernt
did-removeScenery = hat ein Landschaftsteil entfernt
did-removeSignal = hat ein Signal abgebaut
did-removeSignals = hat alle Signale abgebaut
did-removeSpot = hat { $spot } entfernt
did-removeStock = hat ein Fahrzeug aus dem Fuhrpark gestrichen
did-removeTrain = hat { $train } vom Gleis genommen
did-renameLayout = hat die Anlage „{ $name }“ genannt
did-renameMember = hat { $before } in { $name } umbenannt, als { $role }
did-replaceLayout = hat die Anlage hochgeladen
did-replaceToken = hat einen neuen Schlüssel für { $name } erstellt
did-restore = hat den Speicherstand „{ $name }“ zurückgeholt
did-resume = hat die Anlage weiterlaufen lassen
did-resumeAutopilot = hat { $train } wieder nach Fahrplan fahren lassen
did-revoke = hat eine Einladung widerrufen
did-restoreUnnamed = hat einen Speicherstand zurückgeholt
did-save = hat den Speicherstand „{ $name }“ erstellt
did-selfDrive = hat { $car } selbst fahren lassen
did-setClock = hat die Modelluhr geändert
did-setClosed = hat die Anlage für Besucher geschlossen
did-setHeight = hat { $place } die Gleishöhe geändert
did-setLights = hat das Licht für { $train } geschaltet
did-setLook = hat { $place } das Aussehen der Gleise geändert
did-setOpen = hat die Anlage für Besucher geöffnet
did-setRoad = hat eine Straße gebaut
did-setRoute = hat eine Fahrstraße gestellt
did-setSignalRule = hat die Regel am roten Signal geändert
did-setSpeedLimit = hat { $place } ein Tempolimit geändert
did-setSpot = hat die Ladestelle { $spot } markiert
did-setStock = hat { $name } in den Fuhrpark aufgenommen
did-setSwitch = hat { $turnout } gestellt
did-startRace = hat ein Rennen gestartet
did-startRecording = hat eine Aufzeichnung gestartet
did-steer = hat { $car } gelenkt
did-step = hat die Anlage schrittweise weiterlaufen lassen
did-stop = hat { $train } angehalten
did-stopAll = hat alle Züge angehalten
did-stopRecording = hat die Aufzeichnung beendet
did-takeBack = hat die Änderungen eines Mitglieds zurückgenommen
did-throttle = hat { $train } gefahren
did-toggle = hat { $turnout } gestellt
did-uncouple = hat { $train } getrennt
did-undo = hat die letzte eigene Änderung zurückgenommen
did-unlockSwitch = hat { $turnout } aufgeschlossen
did-unnamePiece = hat { $place } einem Gleisstück den Namen genommen
did-unpair = hat einen Kopplungscode widerrufen
did-endSession = hat den Fahrtag beendet
did-releaseJob = hat { $service } abgegeben
did-removeLocation = hat { $location } entfernt
did-removeService = hat { $service } entfernt
did-setLocation = hat { $location } benannt
did-setRobots = hat die Roboter eingeschaltet
did-setService = hat { $service } eingerichtet
did-setUp = hat den Betrieb eingerichtet
did-setVehicles = hat Fahrzeugpapiere geändert
did-startSession = hat einen Fahrtag begonnen
did-stopRobots = hat die Roboter ausgeschaltet
did-takeJob = hat { $service } übernommen
did-workJobs = hat die Rangierliste einem Roboter überlassen

## Refusals, by their code. One that ends in a command's type is for that command, and one that ends in "limit" has the limits.

refusal-other = Der Server hat das abgelehnt: { $detail }
refusal-area_required = Es sind zu viele Züge auf einmal. Zoome heran.
refusal-bad_field = Etwas fehlt oder passt nicht. Prüfe deine Eingaben.
refusal-bad_field-setRoad = Ein Rundkurs braucht drei verschiedene Punkte, eine Straße mit Gegenverkehr zwei. Zeige auf weitere.
refusal-bad_id = Ein Kurzname darf nur Buchstaben, Ziffern, _ und - enthalten.
refusal-bad_name = Der Text ist leer, zu lang oder enthält ein Zeichen, das sich nicht anzeigen lässt. Gib ihn neu ein.
refusal-banned = Du oder jemand mit deiner Adresse ist für diese Anlage gesperrt. Frage einen Eigentümer.
refusal-car_in_use = { $driver } fährt damit. Wähle ein anderes Auto oder bitte darum, es zu parken.
refusal-duplicate_id = Das gibt es schon. Wähle einen anderen Namen.
refusal-duplicate_id-setSpot = Dieses Gleis gehört zu einer anderen Ladestelle. Zeige auf ein anderes.
refusal-edit_conflict = Inzwischen hat jemand darauf weitergebaut. Bitte darum, das zuerst zurückzunehmen, oder nimm „Entfernen“.
refusal-forbidden = Deine Rolle erlaubt das nicht. Frage einen Eigentümer.
refusal-forbidden-dealJobs = Diese Rangierliste ist nicht erledigt. Bitte einen Fahrdienstleiter, sie zu ersetzen.
refusal-forbidden-resumeAutopilot = Ein Fahrdienstleiter hat alle Züge angehalten. Bitte ihn, diesen Fahrplan fortzusetzen.
refusal-forbidden_origin = Dieser Server nimmt von dieser Adresse keine Verbindungen an. Benutze den Link des Betreibers.
refusal-internal = Der Server hatte einen Fehler. Versuche es erneut und melde es dem Betreiber, wenn es bleibt.
refusal-joint_conflict = Das Gleis lässt sich { $place } nicht anschließen. Öffne den Pfad oder lege ihn auf freien Boden.
refusal-layout_damaged = Diese Anlage ist beschädigt. Ein Eigentümer kann einen Speicherstand zurückholen oder sie neu hochladen.
refusal-layout_exists = Eine Anlage hat schon diesen Kurznamen. Wähle einen anderen.
refusal-no_end = Zeige zuerst auf ein offenes Ende.
refusal-no_jobs = Es gibt nichts auszuteilen. Eine Liste braucht stehende Wagen, Ladestellen, die sie annehmen, und eine Lok, die sie hinbringen kann.
refusal-no_power = { $train } hat keine Lok. Schiebe mit den Pfeilen.
refusal-no_power-setStock = Ein fahrender Zug hätte keinen Antrieb mehr. Halte ihn zuerst an.
refusal-no_race = Dieses Rennen ist schon vorbei.
refusal-no_race-startRace = Auf dieser Straße gibt es noch keine Autos. Füge zuerst welche hinzu.
refusal-no_room = Dafür ist { $place } kein Platz. Wähle ein längeres freies Gleis oder einen kürzeren Zug.
refusal-no_room-placeCar = Dort ist kein Platz. Zeige auf eine freie Stelle.
refusal-no_room-setStock = Ein Zug hätte keinen Platz für das geänderte Fahrzeug. Fahre ihn zuerst frei.
refusal-no_schedule = { $train } hat keinen Fahrplan. Ein Fahrdienstleiter kann einen erstellen.
refusal-no_site = Zeige zuerst auf ein offenes Ende oder auf freien Boden.
refusal-must-reverse = Keine Fahrstraße führt ohne Richtungswechsel dorthin. Stelle sie in zwei Teilen oder wähle ein anderes Ziel.
refusal-no_way = { $train } findet keinen Weg dorthin. Erlaube Rückwärtsfahrt oder wähle einen anderen Halt.
refusal-no_way-setRoute = Keine Fahrstraße führt ohne Richtungswechsel oder verschlossene Weiche dorthin. Stelle sie in zwei Teilen oder wähle ein anderes Ziel.
refusal-node_joined = Das Ende { $place } ist schon verbunden. Zeige auf ein offenes Ende.
refusal-nothing_to_couple = An diesem Ende steht nichts. Fahre zuerst ganz heran.
refusal-nothing_to_uncouple = Das ist das letzte Fahrzeug; es gibt nichts abzukuppeln.
refusal-nothing_to_undo = Du hast nichts rückgängig zu machen.
refusal-nothing_to_undo-back = „Abbauen“ gilt nur für Gleis, das du verlegt hast. Nimm sonst „Entfernen“.
refusal-nothing_to_undo-redo = Du hast nichts zu wiederholen.
refusal-nothing_to_undo-takeBack = Keine dieser Änderungen lässt sich zurücknehmen. Hole stattdessen einen Speicherstand zurück.
refusal-off_road = { $car } ist zu weit von einer Straße entfernt. Fahre zuerst näher heran.
refusal-out_of_range = Das ist zu groß oder zu klein. Versuche ein üblicheres Maß.
refusal-out_of_range-limit = { $field } muss zwischen { $least } und { $most } liegen.
refusal-over_quota = Damit überschritte der Verein sein Kontingent. Entferne etwas oder bitte den Administrator um mehr.
refusal-rate_limited = Das war zu viel auf einmal. Warte kurz und versuche es erneut.
refusal-route_conflict = { $other } ist { $place } im Weg. Warte, bis es frei ist, oder wähle ein anderes Ziel.
refusal-section_out_of_range = Ein Abschnitt beginnt an einem Punkt, den der Pfad nicht hat. Wähle eine kleinere Nummer.
refusal-sections_not_in_order = Ordne die Abschnitte nach ihren Punkten, beginnend bei 0.
refusal-stock_in_use = Ein Zug hat ein Fahrzeug dieses Typs. Nimm es zuerst vom Gleis.
refusal-switch_locked = { $turnout } ist verschlossen. Bitte einen Fahrdienstleiter, sie aufzuschließen.
refusal-unlock-first = { $turnout } ist verschlossen. Schließe sie zuerst auf.
refusal-switch_occupied = { $turnout } lässt sich nicht stellen: { $other } steht darauf. Fahre sie frei oder halte auf einer Drehscheibe in der Mitte.
refusal-switch_reserved = { $turnout } ist festgelegt: { $other } braucht sie. Warte, bis sie frei ist.
refusal-timeout = Das hat zu lange gedauert. Prüfe die Verbindung und versuche es erneut.
refusal-token_fixed = Dieser Schlüssel ist in den Servereinstellungen festgelegt. Der Betreiber kann ihn dort ändern.
refusal-too_large = Das ist mehr, als der Server annimmt. Nimm eine kleinere Datei.
refusal-too_many = Mehr davon darf es nicht geben. Entferne zuerst einige.
refusal-too_many-couple = Beide Züge haben einen Fahrplan, und einer ginge verloren. Bitte einen Fahrdienstleiter, zuerst einen zu entfernen.
refusal-too_many-autopilot = Der Fahrplan umfasst zu viel Gleis. Nimm weniger Halte.
refusal-track_collision = Das stieße { $place } auf Gebautes. Wähle eine andere Form oder Stelle.
refusal-track_occupied = Auf dem Gleis { $place } steht ein Zug. Fahre ihn zuerst weg.
refusal-track_unsuitable = Das Gleis { $place } ist dafür zu kurz, zu steil oder von der falschen Art. Versuche es auf einfachem, ebenem Gleis.
refusal-track_unsuitable-bridgeCrossings = Für Rampen ist kein Platz, oder Züge stehen dort. Fahre sie weg und versuche es erneut.
refusal-track_unsuitable-connect = Vom Ende { $place } aus passt kein Gleis. Baue näher an das andere Ende heran, etwa auf seiner Höhe.
refusal-track_unsuitable-setHeight = Das wäre { $place } zu steil. Ändere die Höhe weniger.
refusal-track_unsuitable-setRoad = Die Straße biegt zu scharf ab. Setze die Punkte weiter auseinander.
refusal-train_in_use = { $driver } fährt diesen Zug. Wähle einen anderen oder bitte um die Freigabe.
refusal-unauthorized = Du bist hier nicht mehr angemeldet. Bitte einen Eigentümer um einen neuen Link.
refusal-unavailable = Der Server ist gerade nicht erreichbar. Versuche es gleich noch einmal.
refusal-unknown = Das gibt es nicht mehr. Vielleicht hat es gerade jemand entfernt.
refusal-unknown_invitation = Diese Einladung ist abgelaufen oder wurde widerrufen. Bitte einen Eigentümer um eine neue.
refusal-unknown_layout = Diese Anlage gibt es nicht. Wähle eine aus der Liste.
refusal-unknown_link = Dieser Link ist schon benutzt oder abgelaufen. Erstelle mit „Gerät hinzufügen“ einen neuen oder frage einen Eigentümer.
refusal-vertical_tangent = Das Gleis stünde senkrecht. Wähle einen kleineren Anstieg.
refusal-zero_length_rail = Zwei Punkte hintereinander sind gleich. Entferne einen.
refusal-in_session = Ein Fahrtag läuft. Beende ihn zuerst.
refusal-job_taken = Diesen Dienst hat jemand anderes, oder er ist erledigt. Wähle einen anderen.
refusal-location_in_use = Zu diesem Ort gehört eine Ladestelle, oder ein Zuglauf hält dort. Ändere das zuerst.
refusal-no_jobs-startSession = Ein Fahrtag braucht einen Zuglauf. Richte zuerst einen ein.
refusal-no_jobs-workJobs = Es gibt keine offene Rangierliste. Teile zuerst eine aus.
refusal-no_power-setService = Dieses Fahrzeug hat keinen Antrieb. Wähle ein anderes.
refusal-no_session = Gerade ist kein Fahrtag. Ein Fahrdienstleiter kann einen beginnen.
