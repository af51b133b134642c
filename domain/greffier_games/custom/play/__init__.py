"""Playing a definition: actions, their effects, triggers and follow-ups."""
