"""One module for each lesson. `course.py` puts them in order."""
