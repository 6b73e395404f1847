"""inferlap's Python side."""
