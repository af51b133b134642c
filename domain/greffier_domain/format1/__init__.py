"""What only the entries of earlier releases need, from format 1 on. No new command comes here.

A stored entry is decided again as its own version of the core decided it. So to change what a core command decides,
raise `CORE_VERSION` and keep the former behaviour here: a subclass of that command, or of one of its bases, that sets
`before_core` to the new version. `journal/history.py:in_force` mixes in those that apply to an entry. A bundled game
that changed along with the core has a `format1.py` of the same kind.

A few changes bear on every command, so no subclass can hold them. They compare `Act.core_version` where they apply:

- 2: an entry says what it cuts short and whose contests it settles, and both fighters see a private move in a duel.
- 3: dice have flags, and a `d66` is two dice.
- 4: `Table.secret` says who saw a roll, and a corrected roll counts as its player's when conflicts are flagged.
- 6: `show_fall` records that players were told of a hidden character's fall, and an Arthurian step
  withholds the total of an offstage side.
"""
