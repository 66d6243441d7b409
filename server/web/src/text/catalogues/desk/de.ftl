## Der Stelltisch

desk = Stelltisch
desk-full-screen = Vollbild
desk-leave = Zurück zur Anlage
desk-short = Stelltisch
desk-tab-graph = Bildfahrplan
desk-tab-schematic = Gleisbild
desk-tab-timetable = Fahrplantabelle
desk-window = In neuem Fenster öffnen
