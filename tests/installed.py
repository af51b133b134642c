"""The games that the tests play: the installed ones, as the server finds them."""

from greffier_server.bootstrap import installed

GAMES = installed().games
