"""A command's form for one viewer: which arguments to ask for, their options, and the values to open with."""
