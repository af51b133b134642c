"""What the fork server of `forking.py` does once for all its forks, after its imports."""

import gc

from greffier_domain.notation import read

read("2d6kh1+@force>=7")  # It compiles the parser's patterns.
gc.freeze()  # A fork that collected these objects would copy every page that holds one.
