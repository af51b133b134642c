"""A definition, and the meaning of the names in it."""
