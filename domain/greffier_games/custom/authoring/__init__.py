"""Writing a definition: checking it, reading it back, trying it, renaming in it and applying it."""
