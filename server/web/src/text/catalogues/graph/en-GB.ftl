## The train graph

graph-absent-too-large = This layout is too large for a train graph.
graph-all-trains = All trains
graph-arrival = Arrival
graph-at = at { $name }
graph-between = between { $one } and { $other }
graph-calls-help = Times in italics are expected. A train with no arrival passes.
graph-clear-way = a clear way
graph-conflict = Conflict
graph-course-actual = Actual
graph-course-expected = Expected
graph-course-planned = Planned
graph-earlier = Earlier
graph-empty = The graph shows trains that have an engine. There are none yet.
graph-event-clash = The timetables have { $train } and { $other } pass { $where }, on single track
graph-event-deadlock = { $train } gets stuck { $where }, waiting for { $other }
graph-event-held = { $train } waits { $where } for { $other }
graph-event-late = { $train } sets off { $minutes } min late { $where }
graph-event-meet = { $train } meets { $other } { $where }
graph-event-other = { $train } needs attention { $where }
graph-event-overtaking = { $train } overtakes { $other } { $where }
graph-events = Meets and conflicts
graph-later = Later
graph-loading = Working out the graph…
graph-meet = Meet
graph-no-clock = There is no fast clock, so the times say how long the layout has run.
graph-no-end = { $text }, and still does at { $time }
graph-no-events = None are expected up to { $time }.
graph-no-plan = Nothing is planned yet. Give stops departure times in the timetable.
graph-now = Now
graph-on-the-line = on the line
graph-picture = Train graph, with time across and places down
graph-place = Place
graph-ring = ↑ round again
graph-stale = This graph is out of date. { $reason }
graph-stopped = Nothing is forecast while the fast clock is stopped.
graph-until = { $text }, until { $time }

## The timetable

timetable-add = Give a train a schedule
timetable-empty = No train has a schedule, and there are no services.
timetable-every = Times come round every { $minutes } min
timetable-insert = Add a stop after { $stop }
timetable-next-day = Stop { $number } has an earlier time than the one before it, so the train waits there until the next day.
timetable-next-round = Stop { $number } has an earlier time than the one before it, so the train waits there until that time comes round.
timetable-number = No.
timetable-of = Timetable of { $name }
timetable-other-stops = New stops count from the next session
timetable-overtaken = Somebody has changed this table meanwhile. Saving replaces their changes.
timetable-repeats = Repeats
timetable-stop = Stop
