"""Entries: deciding a command, sealing it into the hash chain, and the world that the entries lead to."""
