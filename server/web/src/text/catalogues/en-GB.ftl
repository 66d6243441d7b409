# British English. Every text of the page is here, and the other catalogues replace them.
# After adding or removing one, run `npm run types`.

## Everywhere

any = Any
cancel = Cancel
clear = Clear
close = Close
colour = Colour
copy = Copy
copied = Copied
copy-by-hand = Copy the selected text
delete = Delete
details = Details
done = Done
download = Download
download-it = Save the { $name }
change-it = Change { $name }
erase = Erase
go-back = Go back
kind = Kind
link = Link
link-only-here = This link works only on this computer. To let others in, start the server with --share.
manage = Manage
manage-it = Manage { $name }
more = More
next = Next
no = No
none-yet = None yet.
open = Open
optional = Optional
page-outdated = This part of the page could not be loaded. Check your connection, and reload the page.
qr-code = QR code of the link
redo = Redo
remove = Remove
remove-it = Remove { $name }
rename = Rename
rename-it = Rename { $name }
replace = Replace
revoke = Revoke
save = Save
set = Set
show = Show
show-more = Show more ({ $count })
show-where = Show { $name }
undo = Undo
undo-takes-back = Undo, in the builder, takes it back.
until = until { $time }
yes = Yes
you = you
add = Add
nothing = Nothing
print = Print
words-another = Add another

## Counts

axles =
    { $count ->
        [one] { $count } axle
       *[other] { $count } axles
    }
count-cars =
    { $count ->
        [one] { $count } car
       *[other] { $count } cars
    }
count-roads =
    { $count ->
        [one] { $count } road
       *[other] { $count } roads
    }
count-scenery =
    { $count ->
        [one] { $count } scenery item
       *[other] { $count } scenery items
    }
count-signals =
    { $count ->
        [one] { $count } signal
       *[other] { $count } signals
    }
count-trains =
    { $count ->
        [one] { $count } train
       *[other] { $count } trains
    }
labels =
    { $count ->
        [one] { $count } label
       *[other] { $count } labels
    }
laps =
    { $count ->
        [one] { $count } lap
       *[other] { $count } laps
    }
moves =
    { $count ->
        [one] { $count } move
       *[other] { $count } moves
    }
outlines =
    { $count ->
        [one] { $count } outline
       *[other] { $count } outlines
    }
pieces =
    { $count ->
        [one] { $count } piece
       *[other] { $count } pieces
    }
vehicles =
    { $count ->
        [one] { $count } vehicle
       *[other] { $count } vehicles
    }
count-changed-vehicles =
    { $count ->
        [one] { $count } vehicle changed
       *[other] { $count } vehicles changed
    }
count-locations =
    { $count ->
        [one] { $count } location
       *[other] { $count } locations
    }
count-new-vehicles =
    { $count ->
        [one] { $count } new vehicle
       *[other] { $count } new vehicles
    }
count-services =
    { $count ->
        [one] { $count } service
       *[other] { $count } services
    }
count-spots =
    { $count ->
        [one] { $count } spot
       *[other] { $count } spots
    }
count-types =
    { $count ->
        [one] { $count } type of vehicle
       *[other] { $count } types of vehicle
    }

## What things are called

body-boxcar = Van
body-caboose = Brake van
body-coach = Coach
body-diesel = Diesel
body-flatcar = Flat wagon
body-hopper = Hopper
body-railcar = Railcar
body-shunter = Shunter
body-steam = Steam engine
body-tanker = Tanker
car = Car
cars = Cars
car-bus = Bus
car-kart = Kart
car-lorry = Lorry
car-saloon = Saloon
cut-name = { $first } and { $more } more
engine = Engine
member-admin = Administrator
member-keeper = Club keeper
member-visitor = Visitors
place-near = near { $name }
place-track = track { $place }
road = Road
roads = Roads
side-left = Left
side-middle = Middle
side-right = Right
side-straight = Straight
switch-position = Position { $number }
train = Train
trains = Trains
turnout = Turnout
turnouts = Turnouts
turnout-number = Turnout { $number }
turntable-number = Turntable { $number }
wagon = Wagon
wagons = Wagons

## In the place of a name that is not known. Each starts its sentence, but for the place.

some-car = This car
some-member = Somebody else
some-obstacle = Something
some-place = there
some-train = This train
some-turnout = This turnout
some-wagon = A wagon that is out of view

## Roles

role = Role
role-viewer = viewer
role-driver = driver
role-dispatcher = dispatcher
role-builder = builder
role-owner = owner
role-viewer-may = Viewer: watches and chats
role-driver-may = Driver: drives trains
role-dispatcher-may = Dispatcher: also runs the session
role-builder-may = Builder: also lays track
role-owner-may = Owner: may do everything

## Fields, by the server's names for them

field-angle = Angle
field-axles = Axles
field-bank = Bank
field-count = Wagons
field-deltaEss = Push
field-departure = Departure
field-dwell = Dwell, s
field-every = Times come round every, min
field-heading = Heading
field-height = Height
field-laps = Laps
field-lean = Lean
field-leanTwists = Lean twists
field-leanWaveAngle = Lean wave angle
field-leanWaves = Lean waves
field-length = Length
field-name = Name
field-number = Number
field-offset = Axle
field-other = That number
field-points = Points
field-radius = Radius
field-rate = Rate
field-reason = Reason, for the owners
field-rise = Rise
field-sections = Sections
field-speed = Speed
field-speedLimit = Speed limit
field-start = From point
field-time = Time
field-turn = Turn
field-turnTwists = Turn twists
field-turnWaveAngle = Turn wave angle
field-turnWaves = Turn waves
field-width = Width
field-mark = Reporting mark
field-maxLength = Length limit

## Getting in

entry-already-member = Already a member on another device? Choose Menu, Your devices, Add a device there, and you stay one person.
entry-help = Choose a layout, or paste the link that you were sent.
entry-invited = You are invited as { $role }.
entry-members-only = This layout is for its members. Ask an owner for an invitation.
entry-no-server = The server is not answering
entry-retrying = Trying again…
entry-sign-in = This link signs this device in as { $name } ({ $role }). It works only once.
entry-title = A model railway to share
entry-unknown-token = That token is not known here. Ask an owner for a new link.
join = Join
layouts = Layouts
layout-as = as { $name } ({ $role })
layout-here = { $count } here
layout-new = New layout
layout-new-empty = New empty layout
layout-new-toy = New toy layout
link-elsewhere = That link is for another address. Open it instead.
link-or-token = Link or token
sign-in = Sign in
your-name = Your name

## The screen

clock-stopped = stopped
connecting = Connecting…
connection-lost = Connection lost. Reconnecting…
crowded = There are too many trains to show them all. Zoom in.
crowded-far = There are too many trains to show them all. Zoom in, nearer to what you drive.
fast-clock = Fast clock
in-the-way = In the way
locked = locked
menu = Menu
menu-club = The club
menu-railway = The railway
menu-you = You
paused = Paused
tasks = Task
task-build = Build
task-dispatch = Dispatch
task-drive = Drive
view = View
view-cab = Cab
view-follow = Follow
view-map = Map
view-map-of-layout = Map of the layout
view-orbit = Orbit
view-railway = The railway
zoom-fit = Show everything
zoom-in = Zoom in
zoom-out = Zoom out
search = Search
search-in-view = On a layout this large, only the trains in view are found.
search-nothing = Nothing has that name.
search-results = Found
search-what = Train, wagon, spot or turnout

## Settings

as-browser = As the browser
language = Language
language-machine-written = The German is machine-written, and no German speaker has checked it.
lengths = Lengths
playful = Playful: trains squash, lean and jump
settings = Settings
sound = Sound
speeds = Speeds
unit-feet = Feet
unit-kmh = Kilometres an hour
unit-metres = Metres
unit-mph = Miles an hour

## The cab

ahead-facing = { $distance } to { $turnout }
ahead-trailing = { $distance } to { $turnout }, trailing
ahead-none = No turnout ahead
ahead-locked = { $state } · locked
ahead-throw = { $state } · throw
blocked-car = { $other } is on the rails
blocked-crossing = { $other } is in the way
blocked-end_of_track = End of the track
blocked-fouling = { $other } is fouling the turnout
blocked-other = { $other } is in the way
blocked-switch = { $other } is set against you
blocked-train = Buffered up to { $other }
cab = Cab
cab-fold = Fold the cab
cab-unfold = Unfold the cab
consist = Vehicles and couplings
couple = Couple
couple-to = Couple to { $other }
uncouple = Uncouple { $vehicle }
direction = Direction
driver-no-engine = No engine. Push it with the arrows.
driver-none = Slide to drive
driver-other = { $name } is driving
driver-robot = Drives itself
driver-robot-take-over = Drives itself: slide to take over
driver-short-robot = auto
driver-watching = You are watching
driver-you = You are driving
forward = Forward
reverse = Reverse
give = Give
give-train = Give the train
take = Take
take-train = Take the train
take-it = Take it
hand-over = Hand over { $train }
hand-over-nobody = No other driver is here just now.
horn = Horn
jump = Jump
lights = Lights
no-trains = There are no trains here yet.
no-trains-in-view = No trains are in view.
nudge-back = Nudge back
nudge-forward = Nudge forward
release = Release
release-help = Let somebody else drive this train
shunt = Shunt
shunt-help = A fine throttle and short nudges, for shunting
signal-green = Green in { $distance }
signal-yellow = Yellow in { $distance }
signal-red = Red in { $distance }
signal-none = No signal ahead
speed-limit-of = Speed limit { $speed }
stop = Stop
stop-all = Stop all
throttle = Throttle
driver-job-robot = A robot is driving

## The first drive

lesson = First drive
lesson-again = Show the first steps again
lesson-skip = Skip the first steps
lesson-throttle = Slide the throttle to the right, and your train sets off.
lesson-stop = Slide it back to slow down. Stop halts you at once.
lesson-signals = The cab shows the next signal. Slow at yellow, and stop at red.
lesson-turnouts = The turnout button changes your way at the next turnout.
lesson-shunting = Choose Shunt to creep up to wagons, couple and uncouple.

## What others have done to you

notice-all-stopped = { $name } stopped every train
notice-given = { $train } has been handed to you
notice-given-running = { $train } has been handed to you, and is moving
notice-red = You passed a red signal
notice-red-braked = You passed a red signal, and your train was braked
notice-released = { $train } was released, and is no longer yours
notice-removed = { $train } was taken off the track
notice-role = Your role is now { $role }
notice-scheduled = { $train } was given a schedule, and now drives itself
notice-stopped = { $train } was stopped for you
notice-taken = { $name } now drives { $train }
notice-job-done = { $name } is finished. Highball!
notice-job-lost = { $name } is no longer your job
notice-session = A session has started
notice-session-end = The session has ended

## Jobs and spots

deal = Deal
jobs = Jobs
job-to = { $wagon } to { $spot }
jobs-clear = Clear the list
jobs-clear-warning = The switch list goes, with its moves and time.
jobs-deal = Deal jobs
jobs-deliver = Leave each at its spot:
jobs-finished = All done. Highball!
jobs-kind-deliver = Deliver wagons to their spots
jobs-kind-makeUp = Make up a train in order
jobs-make-up = From the engine:
jobs-none = There are no jobs.
jobs-seed-help = The same seed deals the same jobs while the wagons stand the same.
jobs-seed-present = This list's is { $seed }.
seed = Seed
to-do = To do
on-this-layout = On this layout
spots = Spots
spot-extend = Add track to { $name }
spot-help = A spot reaches to the next turnout or buffer stop.
spot-industry = Industry
spot-industry-takes = goods wagons
spot-platform = Platform
spot-platform-takes = coaches
spot-yard = Yard
spot-yard-takes = any wagon
spot-point = Point at its track
spot-remove-warning = { $name } will be plain track again.
jobs-par = par { $par }
jobs-robot = Let a robot work it
spot-interchange = Interchange
spot-interchange-takes = wagons for other trains
spot-staging = Staging
spot-staging-takes = the rest of the world
spot-needs-location = Sessions use only the spots that have a location.
spot-rate = Wagons ordered in a session
spot-rate-usual = As many as fit
spot-receives = Unloads
spot-ships = Ships

## Operating sessions

session = Session
session-board = Job board
session-end = End the session
session-end-warning = Some jobs are not finished. Their wagons stay where they are, and go on from there next time.
session-help = Take a job to get its engine and its manifest.
session-help-robots = Take any job, even one that a robot has begun. You get its engine and its manifest.
session-invites =
    { $count ->
        [one] A session is on. Take the last job!
       *[other] A session is on. Take one of { $count } jobs!
    }
session-needs-setup = In a session, crews move wagons between towns. Highball can propose the towns, wagons and trains from your track.
session-none = No session is on. A dispatcher can start one.
not-dealt = Not dealt
session-number = Session { $number }
session-progress = { $done } of { $all } moved
session-robots = Robots work the free jobs
session-start-alone = Start without robots
session-start-help = Each service becomes a job. Robots can work those that nobody takes.
session-start-robots = Start with robots
give-up = Give up
job-free = Free
job-give-up-it = Give up { $name }
job-held = { $name } has it
job-nothing = Nothing to do this time
job-release-it = Release { $name }
job-robot = Robot: { $doing }
job-take = Take job
job-take-it = Take job { $name }
job-to-engine = Go to your engine
job-unfinished = Not finished
job-yours = Your job
line-fetch = Pick up { $wagon }
line-for = for { $spot }
line-pick-up = Pick up { $wagon } at { $spot }
line-set-out = Set out { $wagon } at { $spot }
manifest = Manifest
manifest-departs = Departs { $time }
manifest-no-work = No work here.
manifest-of = Manifest of { $name }
paper-from = From
paper-pick-up = Pick up
paper-set-out = Set out
paper-work = Work
print-manifests = All manifests
print-switch-lists = Switch lists
switch-list-of = Switch list for { $name }
report = Report of session { $number }
report-delivered =
    { $count ->
        [one] { $count } wagon reached its destination.
       *[other] { $count } wagons reached their destinations.
    }
report-misplaced = Left elsewhere
report-misplaced-help = They go on from where they stand.
session-standby = Robots start on the other jobs as soon as one is taken.

## Robots, hints, and why work cannot be done

another-train = another train
next-stop = the next stop
some-wagons = wagons
robot = Robot
robot-coupling = Fetching { $wagons }
robot-leaving = Setting out { $wagons }
robot-parking = Moving its engine out of the way
robot-planning = Working out what to do…
robot-running = Running to { $place }
robot-stuck = Stuck. { $reason }
robot-waitingForJob = Waiting for { $other } to finish its work
robot-waitingForTime = Waiting for its departure time
robot-waitingForTrain = Waiting for { $other }
robot-working = At work
hint = Hint
hint-again = Ask again from here
hint-none = Nothing is left to do.
hint-reversals =
    { $count ->
        [one] Change direction once on the way
       *[other] Change direction { $count } times on the way
    }
hint-reverse = { $number }. Reverse here
hint-stop = Stop here
hint-throw = Throw them
hint-turnouts = Turnouts to throw first
step-coupling = Couple to { $wagons }
step-leaving = Leave { $wagons }
step-parking = Move the engine out of the way
step-running = Run to { $place }
reason-blocked = Another engine stands in the only way.
reason-engineBusy = The engine is moving, or has a schedule of its own.
reason-noEngine = The engine is not on the track.
reason-noPlan = The engine cannot get to the right end of the wagon, or the head shunt is too short.
reason-noRoom = The spot is full.
reason-noService = No service runs from the wagon to its spot.
reason-noWay = No track leads from the engine to the wagon or its spot.
reason-other = No way to do it was found.
reason-tooLong = The train would be over its length limit.

## Locations, services and wagons, and setting them up

business = The railway's business
car-types = Wagon types
column-at = Is at
column-load = Load
column-name = Vehicle
column-to = Going to
column-type = Type
fleet = All wagons
fleet-load = Load changes from a CSV file
fleet-no-spot = On no spot
fleet-save = Save as CSV
fleet-sort = Sort by
load-empty = empty
waybill-none = Nowhere yet
location = Location
locations = Locations
location-help = A location is a town, a yard or staging. Put spots in it under Spots.
location-none = None
services = Services
service-add = Add a service
service-add-stop = Add a stop
service-help = A service is a train that runs in every session. New times count at once, and other changes from the next.
service-length = Length limit
service-needs-engine = Choose an engine.
service-needs-location = A service stops at locations, so add some first.
service-remove-warning = { $name } will no longer run. Its engine stays on the track.
setup = Proposal
setup-accept = Accept
setup-accept-start = Accept and start
setup-done = The proposal is set up.
setup-draw = Draw a layout for these files instead
setup-files = Choose JMRI's files or a CSV, or drop them here
setup-forbidden = Only a dispatcher can load wagons and services.
setup-goes-too = Needs something that is left out
setup-help = Untick what you do not want. All of it can be changed later.
setup-keep = Keep { $name }
setup-needs-layout = That file adds vehicles to a layout. Open one, and drop it there.
setup-nothing = There is nothing new to set up.
setup-places = Locations and spots
setup-point = Point
setup-point-at = Point at { $name }
setup-propose = Set up operations
setup-refused = This cannot be set up
setup-unmatched = Tracks with no spot
setup-unmatched-help = Point at the track for each, and it gets that name at once. The others are left out, with their wagons.
setup-waiting = Working out a proposal…
setup-wrong-file = Choose JMRI's operations files or their zip, an engine roster or a CSV file.
setup-wrong-folder = That folder has none of JMRI's operations files.
setup-dealing = The proposal is set up. Planning the jobs…

## Dispatching

clock = Clock
clock-help = At a rate of 6, an hour takes ten minutes; 0 stops the clock. Daylight follows it.
clock-remove = Take the clock away
in-view = In view
lock-it = Lock { $name }
no-turnouts = This layout has no turnouts.
on-the-track = On the track
pause = Pause
resume = Resume
routes = Routes
route-cancel = Cancel
route-held = cancelled, held for a moving train
route-of-train = the route of { $train } to { $place }
route-set = Set a route
route-start = Start
route-title = { $train } to { $stop }
route-to-place = the route to { $place }
route-to-spot = To a spot
schedule = Schedule
schedules = Schedules
schedule-add-spot = Add a spot
schedule-at = At { $stop }
schedule-to = To { $stop }
schedule-calling = Calling here
schedule-deadlocked = Stuck: no train can make way. Move one by hand.
schedule-deadlocked-by = Stuck behind { $other }, which cannot make way
schedule-due = due out { $time }
schedule-finished = Schedule finished
schedule-forwards = Forwards only
schedule-late = { $minutes } min late
schedule-needs-clock = Departure times count only with a fast clock.
schedule-needs-stop = Choose at least one stop.
schedule-none = No schedule
schedule-of = Schedule of { $train }
schedule-point = Point at stops
schedule-remove = Remove the schedule
schedule-repeat = Repeat
schedule-resume = Resume schedule
schedule-start = Start the schedule
schedule-suspended = Schedule suspended · next stop { $stop }
schedule-waits = waits
schedule-waits-for = waits for { $other }
signal-rule = Past a red signal
signal-rule-brake = Brake, and hold to speed limits
signal-rule-tell = Tell the driver
stop-number = Stop { $number }
train-add = Add a train
train-choose-vehicles = Choose its vehicles, front first.
train-express = Express
train-goods = Goods
train-special = Special
train-toy = Puffer
train-make-up = Make up your own
train-needs-vehicle = Choose at least one vehicle.
train-put = Put it on the track
train-remove-warning = { $name } will be taken off the track.
where = Where
where-i-point = Where I point
roster = Roster
roster-help = The club's own stock, beside the built-in types.
axles-ambiguous = “{ $text }” could be one distance or several. Put a semicolon between axles.
axles-help = Give each axle's distance from the front, such as 1.5; 7.5. Join those of one bogie with +.
axles-unreadable = “{ $text }” is not a distance.
stock-add = Add a vehicle
stock-new = A new vehicle
stock-powered = It has an engine
stock-remove-warning = { $name } will be taken off the roster.

## Pointing

option-another-start = Another start
option-anywhere = Anywhere
option-at-start = At the start
option-last-point-off = Last point off
option-lay-road = Lay the road
option-other-side = Other side
option-put-in = Put it in
option-remove-all = Remove all
option-signal-all = Signal the whole layout
option-take-down = Take it down
option-turn-round = Turn round
prompt-car = Point at the ground for the car
prompt-car-road = Point at a road or the ground for the car
prompt-height = Point at the joint to raise or lower
prompt-house = Point at the ground for a house
prompt-join-first = Point at the first open end
prompt-join-second = Point at the open end to join to
prompt-limit = Point at the piece for a speed limit
prompt-look = Point at the pieces that are to have that look
prompt-platform = Point beside the track for a platform
prompt-remove = Point at track, a road or scenery to remove
prompt-road-next = Point at its next point
prompt-road-start = Point at the ground where the road starts
prompt-road-under = The road passes under raised track { $place }, with no level crossing
prompt-route-goal = From { $start }: point at the goal
prompt-route-start = Point at a train, a signal or track to start from
prompt-route-to = To { $goal }: point at a train, a signal or track to start from
prompt-signal = Point at track or a signal
prompt-signal-chosen = This signal, or point again
prompt-spot = Point at the track for { $name }
prompt-stop = Point at the track for stop { $number }
prompt-train = Point at the track for the train
prompt-train-turned = Point at the track for the train, turned round
prompt-tree = Point at the ground for a tree
prompt-turnout = Point at the track for the turnout

## Roads

car-add = Add a car
car-drive = Drive
car-watch = Watch
car-drives-itself = Drives itself on a road
car-input-brake = Brake
car-input-go = Go
car-input-left = Steer left
car-input-right = Steer right
car-park = Park
car-parked = Parked
car-put = Put it down
car-remove-warning = { $name } will be taken away.
car-self-driving = Driving itself
car-send = Drive itself
race = Race
race-end = End race
race-end-on = End race on { $road }
race-go = Go!
race-help = Its cars line up behind the start, and go after three seconds.
race-lap = Lap { $lap }/{ $all }
race-on = Race on { $road }
race-result = Result
race-standings = Standings
race-start = Start the race
roads-and-cars = Roads and cars
road-draw = Draw it
road-lap = { $length } a lap
road-loop = A loop, one way round
road-new = New road
road-remove-warning = { $name } will be lifted, and its cars removed with it. Undo, in the builder, brings both back.
road-two-way = Two-way, with turning circles

## Building

advice-lay = Choose a shape, and lay it at the marked end
advice-new-track = New track
advice-no-site = Point at an open end, or at bare ground
bridge = Bridge
bridges = Bridges
bridges-all = The crossings are bridges now.
bridges-lift = Lift the crossings into bridges
bridges-none = Some track runs through other track on the level, where trains take turns.
bridges-some = Some crossings are bridges now. At the others there is no room for ramps, or vehicles stand in the way, so trains take turns.
builder = Builder
build-back = Back
build-close-loop = Close loop
build-turn = Turn
cleared = Cleared. Undo brings it back.
clear-warning = Everybody's track, roads and scenery will be lifted. Undo brings it all back.
clear-warning-trains = Everybody's track, roads and scenery will be lifted, with all trains and cars. Undo brings it all back.
end-number = End { $number }
height-help = The track on both sides slopes to it.
height-title = Height of the joint
join-by = Join by
lay = Lay
lay-left = Lay left
lay-right = Lay right
lay-straight = Lay straight
limit-lift = Lift the limit
look = Look
look-as-layout = As the layout
look-concrete = Concrete sleepers
look-point = Point at pieces
look-single = Single pieces
look-title = Look of the track
look-toy = Wooden toy
look-whole = Whole layout
look-wood = Wooden sleepers
path-add-section = Add a section
path-closed = Closed: the last point leads back to the first
path-closed-section = No section of a closed path may start at its last point.
path-edit = Points and sections…
path-not-a-point = “{ $text }” is not three numbers.
path-points-help = One to a line, in { $unit }: ahead, up and to the right of the working end. The first is point 0.
path-remove-section = Remove the section
path-section = Section
path-sections-help = Lean rolls the track, and turn spins the carriages.
path-show = Show it
scenery-house = House
scenery-platform = Platform
scenery-tree = Tree
shapes = Shapes
shape-bankedLeft = Banked left
shape-bankedRight = Banked right
shape-corkscrew = Corkscrew
shape-crossing = Crossing
shape-curvedLeft = Curved left
shape-curvedRight = Curved right
shape-doubleSlip = Double slip
shape-easementLeft = Easement left
shape-easementRight = Easement right
shape-helixLeft = Helix left
shape-helixRight = Helix right
shape-left = Left
shape-loop = Loop
shape-path = Path
shape-ramp = Ramp
shape-right = Right
shape-singleSlip = Single slip
shape-straight = Straight
shape-threeWay = Three way
shape-turnoutLeft = Turnout left
shape-turnoutRight = Turnout right
shape-turntable = Turntable
shape-wye = Wye
sizes = Sizes
tool-join = Join
tool-limit = Limit
tool-signal = Signal
toy = Toy
toy-ask-clear = Clear everything?
toy-ask-new = Start a new layout here?
toy-close-loop = Close my loop
toy-go = Go
toy-in-the-way = Track is in the way
toy-leave = Leave toy mode
toy-mode = Toy mode
toy-neither = Neither
toy-railway = Toy railway

## Keys

keys = Keys
keys-anywhere = Anywhere
keys-building = Building
keys-car = In a car
keys-train = On a train
key-accelerate = Accelerate
key-back = Lift the last piece
key-brake = Brake, then reverse
key-build = Build, or drive again
key-camera = Next camera
key-cap-control = Ctrl
key-cap-space = Space
key-car = To a car, or back to the train
key-direction = Change direction
key-faster = Faster
key-help = These keys
key-lay = Lay the chosen shape
key-next-car = Next car
key-next-end = Next open end
key-next-train = Next train
key-slower = Slower
key-throw = Throw the turnout ahead
key-uncouple-behind = Uncouple behind that many vehicles
key-uncouple-last = Uncouple the last wagon

## Files

export = Export
export-json = Layout document
export-json-use = Everything, to load into Highball again
export-scale = Model scale, for the plans
export-svg = SVG plan
export-svg-use = To print
export-x3d = X3D scene
export-x3d-use = The track and the trains, for a 3D viewer
export-xtc = XTrackCAD plan
export-xtc-use = To build in wood
file-line = line { $line }
import = Import
import-add-train = Put a train on it
import-adjusted = Changed
import-carry-on = Carry on
import-imported = Imported
import-left_out = Left out
import-other = To look at
import-ready = The layout is ready
kart-beside = Put it beside what is built
kart-choose = Choose { $file }, or drop it here
kart-forbidden = Only a builder or an owner can import a road.
kart-import = Import a SuperTuxKart track
kart-laid = The road is laid. Add cars under Roads and cars, in the menu.
kart-name = Kart track
kart-needs-layout = A SuperTuxKart track becomes a road. Open a layout, and drop it there.
kart-needs-quads = Still needed
kart-no-graph = None, so the quads make one loop
kart-on-ground = Stand it on the ground
kart-refused = This road cannot be laid
kart-reverse = Drive it the other way round
kart-title = Import a road
kart-twice = { $one } and { $other } are the same kind of file. Give one track's files.
kart-wrong-file = That is neither a quads.xml nor a graph.xml.
layers = Layers
layers-help = Only this screen changes. Trains run on a hidden layer's track all the same.
layers-hide-all = Hide all
layers-show-all = Show all
layout-delete = Delete this layout
layout-delete-warning = { $name } will be gone for good, with its trains and members.
layout-renamed = The layout has its new name.
record = Record
recording = Recording
recording-ended = The recording has ended, and has { $size }.
recording-help = It holds all that happens on the layout but chat, so that a fault can be shown again.
recording-none = There is no recording.
recording-running = Recording now.
recording-warning = Any earlier recording goes.
restore = Restore
save-automatic = automatic
save-before = Before { $name } { $deed }
save-delete-warning = The save point “{ $name }” of { $time } ({ $size }) will be gone for good.
save-now = Save now
save-points = Save points
save-restored = Restored “{ $name }”
save-restore-warning = The whole layout goes back to “{ $name }” of { $time } ({ $size }). The present is saved first.
short-name-help = Letters, digits, _ and -
this-layout = This layout
upload = Upload a plan, or drop its file here
upload-afresh = Start afresh
upload-as-new = As a new layout
upload-create = Create layout
upload-drop = Drop a track plan, a road or JMRI's files
upload-forbidden = Only an owner, a club or the administrator can upload a plan.
upload-in-place = In place of { $name }
upload-keep-name = Keep the layout's name
upload-keeps = Its members stay. A plan also keeps the roster, trains, names, spots and scenery that still fit; a layout document brings its own.
upload-keeps-members = Only its members stay.
upload-lift = Lift crossings into bridges
upload-lift-help = For tracks drawn through each other. If they stay level, trains take turns there.
upload-readable = Highball reads XTrackCAD plans (.xtc, .xtce), SrrTrains modules (.x3d) and its own layout documents (.json).
upload-refused = This plan cannot be loaded
upload-replace = Replace layout
upload-short-name = Short name, for its link
upload-unsupported = { $program } files are not supported.

## People

away = away
chat = Chat
chat-message = Message
chat-none = Nobody has said anything yet.
chat-placeholder = Say something
driving-these = driving { $names }
here-now = Here now
people = People
send = Send
ban = Ban
banned = Banned
ban-addresses =
    { $count ->
        [0] no address blocked
        [one] one address blocked
       *[other] { $count } addresses blocked
    }
ban-done =
    { $count ->
        [0] { $name } is removed. No address is blocked, since none is known but your own. Revoke any invitation that they still have.
        [one] { $name } is removed, and their address is blocked.
       *[other] { $name } is removed, and their { $count } addresses are blocked.
    }
ban-help = They are removed. The addresses that they are known to have used are blocked, except the one that you are using.
ban-it = Ban { $name }?
ban-keep-invitation = Keep their invitation open for others
ban-lift = Lift
member = Member
members = Members
member-add = Add member
member-add-directly = Add one directly
member-new-link-warning = { $name } is signed out on every device until you give them the new link.
member-remove-warning = { $name } can come back by any invitation that is still open.
invite = Invite
invite-as = Join as { $role }
invite-lifetime = Good for
invite-make = Make a link
invite-open = Open invitations
invite-terms = Anybody with this link can join until { $time }. It is shown only once.
lifetime-hour = An hour
lifetime-day = A day
lifetime-week = A week
lifetime-month = A month
lifetime-year = A year
visitors-allowed = Anybody may watch, with no invitation
visitors-link = Show the link for watching
visitors-title = Come and watch
device = Device
devices = Your devices
device-add = Add a device
device-revoke-warning = { $name } is signed out at once.
device-since = since { $time }
device-this = this one
link-for = The link for { $name }
link-new = New link
link-once = This link signs one device in. It works once, until { $time }.
sign-out = Sign out
sign-out-warning = This device will need a new link to come back, from another of your devices or from an owner.
sign-out-others = Sign out everywhere else
sign-out-others-done = Only this device is signed in now.
sign-out-others-warning = You get a new token. Your other devices, paired throttles and programs stop working.
token = Token
token-for-programs = The token, for programs
you-are = You are { $name } ({ $role }).
throttles = Throttles
throttle-add-code = In the throttle's settings, add this code to its name:
throttle-club-room = On the club's network it needs no code. With one it drives as you.
throttle-code = Pairing code
throttle-codes = Pairing codes
throttle-code-warning = The code is shown only once. It is sent unencrypted, so revoke it after use on a network you do not trust.
throttle-connect = Connect a WiThrottle app or a hand-held throttle to { $host }, port { $port }.
throttle-example = Old phone
throttle-make-code = Make a code
throttle-needs-code = It needs a pairing code, and then drives as you.
throttle-off = This server takes no WiThrottle apps. Its host can start it with --withrottle.
throttle-pair = Pair a throttle
clubs = Clubs
club-add = Add club
club-erase = Erase club
club-erase-warning =
    { $count ->
        [one] { $name } will be gone for good, with { $count } layout.
       *[other] { $name } will be gone for good, with { $count } layouts.
    }
club-exists = There is already a club { $name }. Choose another short name.
club-export = Export everything
club-new = A new club
club-own = Your club, { $name }
club-short-name = Short name
club-usage = Layouts: { $used } of { $layouts }. Each may have { $pieces } pieces, { $axles } axles and { $connections } connections.
quota-axles = Axles on each
quota-connections = Connections to each
quota-layouts = Layouts
quota-pieces = Pieces on each

## The history

everybody = Everybody
history = History
history-driving = With driving
history-list = What was done
history-older = Show older
take-back = Take back
take-back-done = Taken back
take-back-from-here = Take back from here
take-back-help = Choose a member to take back their changes.
take-back-left =
    { $count ->
        [one] Left: { $count } change. Clear what is in the way and take back again, or restore a save point.
       *[other] Left: { $count } changes. Clear what is in the way and take back again, or restore a save point.
    }
take-back-taken =
    { $count ->
        [one] Taken back: { $count } change by { $name }.
       *[other] Taken back: { $count } changes by { $name }.
    }
take-back-warning = What { $name } has built, lifted or changed since { $time } will be put back as it was. Everybody else's work stays.
gone-car = a car
gone-spot = a spot
gone-train = a train
gone-turnout = a turnout
gone-location = a location
gone-service = a service

## Each follows a member's name. They go by the type of the action.

did-addMember = added { $name } as { $role }
did-addPiece = laid track
did-autopilot = gave { $train } a schedule
did-changeSchedule = changed the schedule of { $train }
did-back = lifted their last piece
did-ban = banned { $name }
did-bridgeCrossings = lifted the crossings into bridges
did-cancelAutopilot = took away the schedule of { $train }
did-cancelRoute = cancelled a route
did-changeMember = made { $name } { $role }
did-clear = cleared the layout
did-clearJobs = cleared the switch list
did-connect = joined two ends { $place }
did-couple = coupled up with { $train }
did-dealJobs = dealt a switch list
did-deleteRecording = deleted the recording
did-deleteSavePoint = deleted the save point “{ $name }”
did-deltaEss = pushed { $train }
did-endRace = ended a race
did-extend = laid track { $place }
did-foundLayout = made the layout for a club
did-handOver = handed over { $train }
did-insertTurnout = put in a turnout { $place }
did-invite = made an invitation
did-join = joined by invitation, as { $role }
did-liftBan = lifted the ban on { $name }
did-lockSwitch = locked { $turnout }
did-namePiece = named a piece “{ $name }”
did-other = made a change
did-pair = made a pairing code
did-parkCar = parked { $car }
did-pause = paused the layout
did-placeCar = put down { $car }
did-placeScenery = put down scenery
did-placeSignal = put up a signal
did-placeSignals = put up signals everywhere
did-placeSuitableTrain = put a train on the track
did-placeTrain = put { $train } on the track
did-redo = made an edit again
did-release = released { $train }
did-removeCar = removed { $car }
did-removeMember = removed { $name }
did-removePiece = lifted a piece of track
did-removeRoad = lifted a road
did-removeScenery = took away scenery
did-removeSignal = took down a signal
did-removeSignals = took down every signal
did-removeSpot = removed { $spot }
did-removeStock = took a vehicle off the roster
did-removeTrain = took { $train } off the track
did-renameLayout = called the layout “{ $name }”
did-renameMember = renamed { $before } to { $name }, as { $role }
did-replaceLayout = uploaded the layout
did-replaceToken = made a new token for { $name }
did-restore = restored the save point “{ $name }”
did-resume = resumed the layout
did-resumeAutopilot = sent { $train } on with its schedule
did-revoke = revoked an invitation
did-restoreUnnamed = restored a save point
did-save = made the save point “{ $name }”
did-selfDrive = let { $car } drive itself
did-setClock = changed the fast clock
did-setClosed = closed the layout to visitors
did-setHeight = changed the track's height { $place }
did-setLights = switched the lights of { $train }
did-setLook = changed the track's look { $place }
did-setOpen = opened the layout to visitors
did-setRoad = laid a road
did-setRoute = set a route
did-setSignalRule = changed the rule at a red signal
did-setSpeedLimit = changed a speed limit { $place }
did-setSpot = marked the spot { $spot }
did-setStock = put { $name } on the roster
did-setSwitch = threw { $turnout }
did-startRace = started a race
did-startRecording = started a recording
did-steer = steered { $car }
did-step = stepped the layout on
did-stop = stopped { $train }
did-stopAll = stopped every train
did-stopRecording = stopped the recording
did-takeBack = took back a member's changes
did-throttle = drove { $train }
did-toggle = threw { $turnout }
did-uncouple = parted { $train }
did-undo = took back their last edit
did-unlockSwitch = unlocked { $turnout }
did-unnamePiece = took the name off a piece { $place }
did-unpair = revoked a pairing code
did-endSession = ended the session
did-releaseJob = gave up the job of { $service }
did-removeLocation = removed { $location }
did-removeService = removed { $service }
did-setLocation = named { $location }
did-setRobots = turned the robots on
did-setService = set up { $service }
did-setUp = set up the railway's business
did-setVehicles = changed the papers of vehicles
did-startSession = started a session
did-stopRobots = turned the robots off
did-takeJob = took the job of { $service }
did-workJobs = had a robot work the switch list

## Refusals, by their code. One that ends in a command's type is for that command, and one that ends in "limit" has the limits.

refusal-other = The server refused that: { $detail }
refusal-area_required = There are too many trains to send at once. Zoom in.
refusal-bad_field = Something is missing or does not fit. Check what you entered.
refusal-bad_field-setRoad = A loop needs three different points, and a two-way road two. Point at more.
refusal-bad_id = A short name may have only letters, digits, _ and -.
refusal-bad_name = That text is blank, too long, or has a character that cannot be shown. Type it again.
refusal-banned = You, or somebody at your address, are banned from this layout. Ask an owner.
refusal-car_in_use = { $driver } is driving that. Choose another, or ask them to park it.
refusal-duplicate_id = That exists already. Choose another name.
refusal-duplicate_id-setSpot = That track belongs to another spot. Point at other track.
refusal-edit_conflict = Somebody has since built on that. Ask them to undo their work first, or use Remove.
refusal-forbidden = Your role does not allow that. Ask an owner.
refusal-forbidden-dealJobs = This switch list is not finished. Ask a dispatcher to replace it.
refusal-forbidden-resumeAutopilot = A dispatcher has stopped every train. Ask them to resume this schedule.
refusal-forbidden_origin = This server does not take connections from this address. Use the link that its host gave you.
refusal-internal = The server had a fault. Try again, and tell its host if it goes on.
refusal-joint_conflict = That track cannot be joined { $place }. Open the path, or lay it on bare ground.
refusal-layout_damaged = This layout is damaged. An owner can restore a save point, or upload it again.
refusal-layout_exists = A layout has that short name already. Choose another.
refusal-no_end = Point at an open end first.
refusal-no_jobs = There is nothing to deal. A list needs standing wagons, spots that take them, and an engine that can get them there.
refusal-no_power = { $train } has no engine. Push it with the arrows.
refusal-no_power-setStock = A running train would have no engine. Stop it first.
refusal-no_race = That race is over already.
refusal-no_race-startRace = This road has no cars yet. Add some first.
refusal-no_room = There is no room for that { $place }. Choose longer free track, or a shorter train.
refusal-no_room-placeCar = There is no room for it there. Point at a free place.
refusal-no_room-setStock = A train would have no room for the changed vehicle. Move it clear first.
refusal-no_schedule = { $train } has no schedule. A dispatcher can give it one.
refusal-no_site = Point at an open end first, or at bare ground.
refusal-must-reverse = No route leads there without reversing. Set it in two parts, or choose another goal.
refusal-no_way = { $train } has no way there. Let it reverse, or choose another stop.
refusal-no_way-setRoute = No route leads there without reversing or moving a locked turnout. Set it in two parts, or choose another goal.
refusal-node_joined = The end { $place } is joined already. Point at an open end.
refusal-nothing_to_couple = Nothing touches that end. Drive right up to it first.
refusal-nothing_to_uncouple = That is the last vehicle, so there is nothing to uncouple.
refusal-nothing_to_undo = You have nothing to undo.
refusal-nothing_to_undo-back = Back lifts only track that you have laid. Use Remove for any other.
refusal-nothing_to_undo-redo = You have nothing to redo.
refusal-nothing_to_undo-takeBack = None of those changes can be taken back. Restore a save point instead.
refusal-off_road = { $car } is too far from a road. Drive it nearer first.
refusal-out_of_range = That is too large or too small. Try a size nearer the usual one.
refusal-out_of_range-limit = { $field } must be from { $least } to { $most }.
refusal-over_quota = That would take the club past its quota. Remove something, or ask the administrator for more.
refusal-rate_limited = That was too much at once. Wait a moment, and try again.
refusal-route_conflict = { $other } is in the way { $place }. Wait until it is clear, or choose another goal.
refusal-section_out_of_range = A section starts at a point that the path does not have. Lower its number.
refusal-sections_not_in_order = Put the sections in the order of their points, starting at 0.
refusal-stock_in_use = A train has a vehicle of that type. Take it off the track first.
refusal-switch_locked = { $turnout } is locked. Ask a dispatcher to unlock it.
refusal-unlock-first = { $turnout } is locked. Unlock it first.
refusal-switch_occupied = { $turnout } cannot move while { $other } is on it. Move it clear, or on a turntable stop it in the middle.
refusal-switch_reserved = { $turnout } is reserved: { $other } needs it. Wait until it is free.
refusal-timeout = That took too long. Check your connection, and try again.
refusal-token_fixed = The server's settings fix this token. Its host can change it there.
refusal-too_large = That is more than the server takes. Use a smaller file.
refusal-too_many = There are as many of those as there may be. Remove some first.
refusal-too_many-couple = Both trains have a schedule, and one would be lost. Ask a dispatcher to remove one first.
refusal-too_many-autopilot = The schedule covers too much track. Use fewer stops.
refusal-track_collision = That would run into what is built { $place }. Choose another shape or place.
refusal-track_occupied = A train stands on the track { $place }. Move it first.
refusal-track_unsuitable = The track { $place } is too short, too steep or of the wrong kind for that. Try on plain, level track.
refusal-track_unsuitable-bridgeCrossings = There is no room for ramps, or trains stand where those would go. Move them, and try again.
refusal-track_unsuitable-connect = No track can be fitted from the end { $place }. Build nearer to the other end, at about its height.
refusal-track_unsuitable-setHeight = That would be too steep { $place }. Choose a smaller change of height.
refusal-track_unsuitable-setRoad = The road bends too sharply. Put its points further apart.
refusal-train_in_use = { $driver } is driving that train. Choose another, or ask them to release it.
refusal-unauthorized = You are no longer signed in here. Ask an owner for a new link.
refusal-unavailable = The server cannot be reached just now. Try again in a moment.
refusal-unknown = That is no longer there. Somebody may just have removed it.
refusal-unknown_invitation = This invitation has expired or was taken back. Ask an owner for a new one.
refusal-unknown_layout = There is no such layout. Choose one from the list.
refusal-unknown_link = This link has been used, or has expired. Make a new one with Add a device, or ask an owner.
refusal-vertical_tangent = The track would be vertical. Choose a smaller rise.
refusal-zero_length_rail = Two points in a row are the same. Remove one.
refusal-in_session = A session is on. End it first.
refusal-job_taken = Somebody else has that job, or it is finished. Choose another.
refusal-location_in_use = A spot is in that location, or a service stops there. Change those first.
refusal-no_jobs-startSession = A session needs a service. Set one up first.
refusal-no_jobs-workJobs = There is no switch list to work. Deal one first.
refusal-no_power-setService = That vehicle has no engine. Choose another.
refusal-no_session = No session is on. A dispatcher can start one.
