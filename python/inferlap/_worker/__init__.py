"""The Python side of the adapter for Python targets. It needs only the standard library."""
