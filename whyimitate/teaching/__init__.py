"""Lessons and exercises, in which every formula and number comes from a checked step."""
