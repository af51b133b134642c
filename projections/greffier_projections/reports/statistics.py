"""How each member's dice have fallen, against what fair dice would give."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import erfc, exp, lgamma, log, sqrt

from greffier_domain.journal.signatures import ASSURANCES
from greffier_domain.support.merge import Json
from greffier_domain.support.names import fold
from greffier_domain.text import Language
from greffier_projections.read_models.dice import Throws
from greffier_projections.views.erased import member_name
from greffier_projections.visibility import Viewer

_LEAST_GROUPS = 4
_ENOUGH_PER_GROUP = 5
"""Cochran's rule: under five expected throws in a group of faces, the chi-squared test means little."""


def dice_statistics(throws: Iterable[Throws], viewer: Viewer, language: Language) -> Json:
    members: list[Json] = []
    for each in throws:
        thrown: defaultdict[tuple[int, str], Counter[int]] = defaultdict(Counter)
        for (sides, source, face), times in each.faces.items():
            thrown[sides, source][face] = times
        dice = [_tally(*die, thrown[die]) for die in sorted(thrown)]
        name = member_name(viewer.mask(each.latest[1]), language)
        members.append({"id": each.member, "name": name, "dice": dice, "rolls": _shares(each.rolls)})
    return {"members": sorted(members, key=lambda member: (fold(member["name"]), member["id"]))}


def _shares(rolls: Counter[str]) -> Json:
    total = rolls.total()
    return {kind: {"count": rolls[kind], "share": rolls[kind] / total if total else 0} for kind in ASSURANCES[::-1]}


def _tally(sides: int, source: str, faces: Counter[int]) -> Json:
    count = faces.total()
    observed, expected = [faces[face] for face in range(1, sides + 1)], count / sides
    tally = {
        "sides": sides,
        "source": source,
        "count": count,
        "observed": observed,
        "expected": expected,
        "mean": sum(face * times for face, times in faces.items()) / count,
        "expected_mean": (sides + 1) / 2,
    }
    groups = _groups(sides, count)
    if groups:
        shares = [(sum(observed[face - 1] for face in group), expected * len(group)) for group in groups]
        gap = sum((times - fair) ** 2 / fair for times, fair in shares)
        tally |= {"p_value": chi_squared_tail(gap, len(groups) - 1), "group_size": len(groups[0])}
    return tally | {"small_sample": not groups}


def _groups(sides: int, count: int) -> list[range]:
    """The narrowest runs of neighbouring faces that each expect enough throws. The last takes what is left over."""
    size = -(-_ENOUGH_PER_GROUP * sides // count)
    if sides // size < min(_LEAST_GROUPS, sides):
        return []
    size = next((even for even in range(size, sides // _LEAST_GROUPS + 1) if sides % even == 0), size)
    starts = range(1, sides - size + 2, size)
    return [range(start, start + size if start != starts[-1] else sides + 1) for start in starts]


def chi_squared_tail(statistic: float, degrees: int) -> float:
    """The chance of a statistic at least this large (Abramowitz and Stegun, 26.4.4 and 26.4.5)."""
    if statistic == 0:
        return 1.0
    half, odd = statistic / 2, degrees % 2
    powers = (term + odd / 2 for term in range(degrees // 2))
    series = sum(exp(power * log(half) - half - lgamma(power + 1)) for power in powers)
    return min(1.0, series + odd * erfc(sqrt(half)))
