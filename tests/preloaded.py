"""What the fork server of `forking.py` does once for all its forks, after its imports."""

import gc

from greffier_domain.notation import read
from greffier_server.api.service import _systems_json
from greffier_server.installed import installed_games

read("2d6kh1+@force>=7")  # It compiles the parser's patterns.
_systems_json(installed_games())
gc.freeze()  # A fork that collected these objects would copy every page that holds one.
