# American English: only what differs from en-GB.ftl.

## Everywhere

colour = Color

## Counts

count-cars =
    { $count ->
        [one] { $count } road vehicle
       *[other] { $count } road vehicles
    }

## What things are called

body-boxcar = Boxcar
body-caboose = Caboose
body-flatcar = Flatcar
body-shunter = Switcher
body-tanker = Tank car
car = Road vehicle
cars = Traffic
car-lorry = Truck
car-saloon = Sedan
wagon = Car
wagons = Cars

## In the place of a name that is not known. Each starts its sentence, but for the place.

some-car = This vehicle
some-wagon = A car that is out of view

## Roles

role-driver = engineer
role-driver-may = Engineer: runs trains

## Fields, by the server's names for them

field-count = Cars

## Getting in

entry-title = A model railroad to share

## The screen

menu-railway = The railroad
task-drive = Run
view-railway = The railroad
search-what = Train, car, spot or turnout

## Settings

unit-kmh = Kilometers per hour
unit-metres = Meters
unit-mph = Miles per hour

## The cab

blocked-train = Touching { $other }
consist = Vehicles and couplers
driver-none = Slide to run it
driver-other = { $name } is running it
driver-robot = Runs itself
driver-robot-take-over = Runs itself: slide to take over
driver-you = You have the throttle
hand-over-nobody = No other engineer is here just now.
release-help = Let somebody else run this train
shunt = Switch
shunt-help = A fine throttle and short nudges, for switching
driver-job-robot = A robot is running it

## The first drive

lesson = First run
lesson-shunting = Choose Switch to creep up to cars, couple and uncouple.

## What others have done to you

notice-scheduled = { $train } was given a schedule, and now runs itself
notice-taken = { $name } now runs { $train }

## Jobs and spots

jobs-kind-deliver = Deliver cars to their spots
jobs-seed-help = The same seed deals the same jobs while the cars stand the same.
spot-help = A spot reaches to the next turnout or bumper.
spot-industry-takes = freight cars
spot-yard-takes = any car
spot-interchange-takes = cars for other trains
spot-rate = Cars ordered in a session

## Operating sessions

session-end-warning = Some jobs are not finished. Their cars stay where they are, and go on from there next time.
session-needs-setup = In a session, crews move cars between towns. Highball can propose the towns, cars and trains from your track.
report-delivered =
    { $count ->
        [one] { $count } car reached its destination.
       *[other] { $count } cars reached their destinations.
    }

## Robots, hints, and why work cannot be done

some-wagons = cars
reason-noPlan = The engine cannot get to the right end of the car, or the switch lead is too short.
reason-noService = No service runs from the car to its spot.
reason-noWay = No track leads from the engine to the car or its spot.

## Locations, services and wagons, and setting them up

business = The railroad's business
car-types = Car types
fleet = All cars
setup-forbidden = Only a dispatcher can load cars and services.
setup-help = Uncheck what you do not want. All of it can be changed later.
setup-unmatched-help = Point at the track for each, and it gets that name at once. The others are left out, with their cars.

## Dispatching

route-held = canceled, held for a moving train
schedule-forwards = Forward only
signal-rule-tell = Tell the engineer
train-goods = Freight
train-special = Extra
axles-help = Give each axle's distance from the front, such as 5; 25. Join those of one truck with +.

## Pointing

option-turn-round = Turn around
prompt-car = Point at the ground for the vehicle
prompt-car-road = Point at a road or the ground for the vehicle
prompt-road-under = The road passes under raised track { $place }, with no grade crossing
prompt-train-turned = Point at the track for the train, turned around

## Roads

car-add = Add a vehicle
race-help = Its vehicles line up behind the start, and go after three seconds.
roads-and-cars = Roads and traffic
road-loop = A loop, one way around
road-remove-warning = { $name } will be removed, and its vehicles with it. Undo, in the builder, brings both back.

## Building

clear-warning-trains = Everybody's track, roads and scenery will be removed, with all trains and vehicles. Undo brings it all back.
look-concrete = Concrete ties
look-wood = Wooden ties
path-sections-help = Lean rolls the track, and turn spins the cars.
toy-railway = Toy railroad

## Keys

keys-car = In a road vehicle
key-build = Build, or run trains again
key-car = To a road vehicle, or back to the train
key-next-car = Next vehicle
key-uncouple-last = Uncouple the last car

## Files

import-carry-on = Continue
kart-laid = The road is laid. Add vehicles under Roads and traffic, in the menu.
kart-reverse = Drive it the other way around
upload-afresh = Start fresh

## People

driving-these = running { $names }
throttle-club-room = On the club's network it needs no code. With one it runs trains as you.
throttle-needs-code = It needs a pairing code, and then runs trains as you.

## The history

history-driving = With running
gone-car = a vehicle

## Each follows a member's name. They go by the type of the action.

did-cancelRoute = canceled a route
did-throttle = ran { $train }
did-setUp = set up the railroad's business

## Refusals, by their code. One that ends in a command's type is for that command, and one that ends in "limit" has the limits.

refusal-no_jobs = There is nothing to deal. A list needs standing cars, spots that take them, and an engine that can get them there.
refusal-no_race-startRace = This road has no vehicles yet. Add some first.
refusal-nothing_to_couple = Nothing touches that end. Move right up to it first.
refusal-train_in_use = { $driver } is running that train. Choose another, or ask them to release it.
