"""Sheets under a definition: what they hold, how they follow the rules, and how they are shown."""
