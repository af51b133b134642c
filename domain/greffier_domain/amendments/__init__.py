"""Undo, correction and reroll: what they make of the entries that follow their target."""
