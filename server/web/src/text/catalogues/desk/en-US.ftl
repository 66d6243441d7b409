## The dispatcher’s desk

desk-leave = Back to the railroad
