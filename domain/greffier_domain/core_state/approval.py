"""Where a sheet stands with the staff, in a campaign whose sheets are approved before they fight."""

from typing import Literal

from greffier_domain.values import Value


class Approval(Value):
    """A sheet that is approved has none."""

    status: Literal["submitted", "sent_back"]
    submission: str | None = None
    """Another for each edit, so that staff can approve just what they have read."""
    changed: tuple[str, ...] | None = None
    """The fields that its player has edited since it was last approved. None if it never was."""
    reason: str | None = None
