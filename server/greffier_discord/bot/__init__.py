"""`greffier discord bot`. It knows no game: commands, sheets and moves all come from the server."""
