## The dispatcher’s desk

desk = Dispatcher’s desk
desk-full-screen = Full screen
desk-leave = Back to the railway
desk-short = Desk
desk-tab-graph = Graph
desk-tab-schematic = Schematic
desk-tab-timetable = Timetable
desk-window = Open in a new window
traffic = Traffic

## The schematic

aspect-green = Green
aspect-red = Red
aspect-yellow = Yellow
schematic-connector = Connector { $label }: the track goes on at its twin
schematic-drawing = Drawing the schematic…
schematic-empty = There is no track yet.
schematic-exit = From { $start }: tap the exit
schematic-help = Tap an entrance and then an exit to set a route. Tap a train or a turnout for more.
schematic-help-viewer = Tap a train to see what it is doing.
schematic-keys = Schematic. The arrow keys move from thing to thing, and Enter taps.
turnout-throw = Throw

## Where trains are

place-at = at { $name }
place-between = between { $one } and { $other }
place-from = { $distance } from { $name }
time-later-day =
    { $days ->
        [1] tomorrow { $time }
       *[other] in { $days } days at { $time }
    }
train-details = Details
train-gone = It has been coupled to another train, or taken off the track.
train-now = Now { $where }
train-standing = standing
turnouts-elsewhere = Elsewhere
turnouts-search = Turnout or place

## Queued routes

did-queueRoute = queued a route
refusal-no_way-queueRoute = { refusal-no_way-setRoute }
refusal-own-schedule = { $train } drives itself, and finds its own way. Give it an order instead.
route-queue = Queue it
route-queued = Queued

## Orders

did-acknowledgeOrder = acknowledged an order for { $train }
did-cancelOrder = cancelled the order of { $train }
did-giveOrder = gave { $train } an order
order = Order
orders = Orders
order-acknowledge = Acknowledge
order-acknowledged = acknowledged
order-cancel = Cancel
order-cancel-it = Cancel { $name }
order-distance = Limit in { $distance }
order-for = Order { $number } for { $train }
order-give = Give an order
order-hold = Hold here until further orders
order-limit = Limit
order-limit-of = Limit: { $train }
order-meet = Proceed to { $place }, and wait there for { $other }
order-notice-cancelled = The order for { $train } has been cancelled
order-notice-fulfilled = The order for { $train } is fulfilled: the other train has come
order-notice-given = { $train } has a new order
order-notice-overrun = Stop! { $train } has run past its limit
order-no-train = No train
order-note = Note for the crew
order-place = Proceed to
order-point = Point
order-proceed = Proceed to { $place }, and no further
order-send = Give the order
order-status-atLimit = At its limit
order-status-overrun = Past its limit
order-stay = Nowhere: hold here
order-to = Order for { $train }
order-unacknowledged = not yet acknowledged
order-wait = Hold here until { $other } has come
order-wait-for = Wait for
prompt-order-limit = Point at the place to which { $train } may go
refusal-no_order = That order has been cancelled or replaced.
refusal-no_way-giveOrder = { $train } has no way there. Choose another place.

## Trains that are stuck

remedy-allowReversing = Let { $name } reverse.
remedy-cancelOrder = Cancel the order of { $name }.
remedy-cancelRoute = Cancel the route “{ $name }”.
remedy-do-allowReversing = Let it reverse
remedy-do-cancelOrder = Cancel the order
remedy-do-cancelRoute = Cancel the route
remedy-do-moveTrain = Move it
remedy-do-removeTrain = Remove it
remedy-do-unlockSwitch = Unlock it
remedy-move-warning = { $name } will lose its schedule.
remedy-moveTrain = Move { $name } out of the way.
remedy-moveTrain-to = Move { $name } to { $place }.
remedy-removeTrain = There is no room for all. Take { $name } off the track.
remedy-stuck =
    { $count ->
        [one] { $trains } is stuck.
       *[other] { $trains } are stuck.
    }
remedy-unlockSwitch = Unlock { $name }.
