"""Runs over many files: reading them as a stream, writing results, and resuming after a kill."""
