"""The commands that every campaign has, whatever its games."""
