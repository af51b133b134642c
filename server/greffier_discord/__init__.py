"""Greffier in Discord: a relay of the public log, and a bot to play with. See docs/discord.md.

Both are users of the public client, and know nothing else of the project. Only `bot` needs discord.py.
"""
