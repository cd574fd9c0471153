"""Fits a model to a corpus."""
