"""Campaigns in play: the write path, and the sockets that follow it."""
