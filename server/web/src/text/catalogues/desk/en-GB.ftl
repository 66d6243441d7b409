## The dispatcher’s desk

desk = Dispatcher’s desk
desk-full-screen = Full screen
desk-leave = Back to the railway
desk-short = Desk
desk-tab-graph = Graph
desk-tab-schematic = Schematic
desk-tab-timetable = Timetable
desk-window = Open in a new window
