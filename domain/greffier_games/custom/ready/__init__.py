"""The games that a GM may start from."""
