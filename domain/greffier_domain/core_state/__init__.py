"""The values that the core keeps in a campaign's states, whatever its games."""
