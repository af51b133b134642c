"""The games that the tests play: the installed ones, as the server finds them."""

from greffier_server.installed import installed

GAMES = installed().games
