"""The stages that take one parsed text to its chains."""
