"""Measuring methods. Results are plain data, ready to store as JSON and to draw."""
