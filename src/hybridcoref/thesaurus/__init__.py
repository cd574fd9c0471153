"""Learns a thesaurus from raw text. `analysis.thesaurus` stores and reads the result."""
