"""The rule language: its syntax, type checker, primitives and engine."""
