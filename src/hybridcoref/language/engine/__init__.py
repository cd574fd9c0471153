"""Runs compiled expressions over whole columns, like a small query engine."""
