"""What a table reads while it plays: the state, entries, histories and turns."""
