"""Blocks that respond in a browser, and the script that wires them up."""
