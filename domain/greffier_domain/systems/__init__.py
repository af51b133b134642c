"""One folder per game. Each exports `SYSTEM`, and the folder's name is the game's key."""
