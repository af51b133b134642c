"""Characters in and out of files: CSV, xlsx and JSON. All that is known of a game is its sheet's model and words."""
