"""What users know of their texts: who speaks, what is markup, and which entities appear."""
