## Der Stelltisch

desk = Stelltisch
desk-full-screen = Vollbild
desk-leave = Zurück zur Anlage
desk-short = Stelltisch
desk-tab-graph = Bildfahrplan
desk-tab-schematic = Gleisbild
desk-tab-timetable = Fahrplantabelle
desk-window = In neuem Fenster öffnen
traffic = Betriebslage

## Das Gleisbild

aspect-green = Grün
aspect-red = Rot
aspect-yellow = Gelb
schematic-connector = Anschluss { $label }: Das Gleis geht am Gegenstück weiter
schematic-drawing = Das Gleisbild wird gezeichnet…
schematic-empty = Hier liegt noch kein Gleis.
schematic-exit = Start { $start }: Tippe auf das Ziel
schematic-help = Tippe für eine Fahrstraße auf Start und Ziel, sonst auf einen Zug oder eine Weiche.
schematic-help-viewer = Tippe auf einen Zug, um zu sehen, was er tut.
schematic-keys = Gleisbild. Die Pfeiltasten führen von Element zu Element, die Eingabetaste wählt.
turnout-throw = Umstellen

## Wo Züge sind

place-at = in { $name }
place-between = zwischen { $one } und { $other }
place-from = { $distance } von { $name }
time-later-day =
    { $days ->
        [1] morgen { $time }
       *[other] in { $days } Tagen um { $time }
    }
train-details = Details
train-gone = Er wurde mit einem anderen Zug gekuppelt oder vom Gleis genommen.
train-now = Jetzt { $where }
train-standing = steht
turnouts-elsewhere = Anderswo
turnouts-search = Weiche oder Ort

## Vorgemerkte Fahrstraßen

did-queueRoute = hat eine Fahrstraße vorgemerkt
refusal-no_way-queueRoute = { refusal-no_way-setRoute }
refusal-own-schedule = { $train } fährt selbst und sucht sich seinen Weg. Gib ihm stattdessen einen Befehl.
route-queue = Vormerken
route-queued = Vorgemerkt

## Befehle

did-acknowledgeOrder = hat einen Befehl für { $train } bestätigt
did-cancelOrder = hat den Befehl für { $train } aufgehoben
did-giveOrder = hat { $train } einen Befehl gegeben
order = Befehl
orders = Befehle
order-acknowledge = Bestätigen
order-acknowledged = bestätigt
order-cancel = Aufheben
order-cancel-it = { $name } aufheben
order-distance = Grenze in { $distance }
order-for = Befehl { $number } für { $train }
order-give = Befehl schreiben
order-hold = Hier bis auf Weiteres halten
order-limit = Grenze
order-limit-of = Grenze: { $train }
order-meet = Bis { $place } fahren und dort auf { $other } warten
order-notice-cancelled = Der Befehl für { $train } ist aufgehoben
order-notice-fulfilled = Der Befehl für { $train } ist erledigt: Der andere Zug ist da
order-notice-given = { $train } hat einen neuen Befehl
order-notice-overrun = Halt! { $train } hat seine Grenze überfahren
order-no-train = Keinen Zug
order-note = Hinweis für das Personal
order-place = Fahren bis
order-point = Zeigen
order-proceed = Bis { $place } fahren, nicht weiter
order-send = Befehl geben
order-status-atLimit = An der Grenze
order-status-overrun = Grenze überfahren
order-stay = Nirgendwohin: hier halten
order-to = Befehl für { $train }
order-unacknowledged = noch nicht bestätigt
order-wait = Hier halten, bis { $other } da ist
order-wait-for = Warten auf
prompt-order-limit = Zeige auf die Stelle, bis zu der { $train } fahren darf
refusal-no_order = Dieser Befehl wurde aufgehoben oder ersetzt.
refusal-no_way-giveOrder = { $train } kommt dort nicht hin. Wähle eine andere Stelle.

## Festgefahrene Züge

remedy-allowReversing = Erlaube { $name }, rückwärts zu fahren.
remedy-cancelOrder = Hebe den Befehl für { $name } auf.
remedy-cancelRoute = Löse die Fahrstraße „{ $name }“ auf.
remedy-do-allowReversing = Erlauben
remedy-do-cancelOrder = Befehl aufheben
remedy-do-cancelRoute = Auflösen
remedy-do-moveTrain = Wegfahren
remedy-do-removeTrain = Entfernen
remedy-do-unlockSwitch = Aufschließen
remedy-move-warning = { $name } verliert dabei seinen Fahrplan.
remedy-moveTrain = Fahre { $name } aus dem Weg.
remedy-moveTrain-to = Fahre { $name } weg. Ziel: { $place }.
remedy-removeTrain = Der Platz reicht nicht für alle. Nimm { $name } vom Gleis.
remedy-stuck =
    { $count ->
        [one] { $trains } sitzt fest.
       *[other] { $trains } sitzen fest.
    }
remedy-unlockSwitch = Schließe { $name } auf.
