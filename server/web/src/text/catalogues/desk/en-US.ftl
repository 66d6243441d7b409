## The dispatcher’s desk

desk-leave = Back to the railroad

## Orders

did-cancelOrder = canceled the order of { $train }
order-notice-cancelled = The order for { $train } has been canceled
refusal-no_order = That order has been canceled or replaced.
