"""Coreference resolution from rule files that people can read, edit and test."""
