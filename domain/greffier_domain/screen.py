"""How a game lays out its sheet and its shared state, as data for the browser table."""

from greffier_domain.values import Value


class Screen(Value):
    """With no layout, the browser shows the sheet's fields in order."""
