"""The games that come with Greffier, one folder each. They import the public vocabulary alone."""
