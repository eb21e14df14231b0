"""The definitions of Schlag (1998), Sections 2 to 5, evaluated exactly."""
