"""From feature columns to a score for each candidate pair."""
