"""What each game's `Screen` comes to for one viewer. Clients draw the result, and interpret nothing."""
