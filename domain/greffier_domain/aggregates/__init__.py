"""The `eventsourcing` aggregates: Campaign, Character, Scene and Duel."""
