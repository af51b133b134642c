"""One table of events, on SQLite or PostgreSQL, and the ways in which a campaign is read from it."""
