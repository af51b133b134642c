"""The end of `verify`: how far the rolls can be trusted, for a reader who knows nothing of signatures."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from greffier_domain.journal.signatures import ASSURANCES, Assurance, fingerprint
from greffier_projections.audit.receipts import weakened
from greffier_projections.audit.trust import DeviceRecord, Trust
from greffier_projections.views.assurance import WORDS
from greffier_projections.views.erased import member_name
from greffier_server.cli.shared import harmless, print_table

_SEQS_LISTED = 10
_MEANINGS: dict[Assurance, str] = {
    "witnessed": "a player’s device signed too, so not even the host could foresee the dice without that player",
    "signed": "its author’s device signed, so nobody could choose the dice unless that author has access to the server",
    "server": "no device signed, so the host could have chosen the dice",
    "entered": "somebody typed the dice in",
}


def print_trust(trust: Trust, names: Mapping[str, str], *, sees_every_roll: bool) -> None:
    name = partial(_name, names)
    kinds = ASSURANCES[::-1]
    if trust.rolls:
        print("\nRolls, by how far they can be trusted:")
        rows = [(name(member), *(str(rolls[kind]) for kind in kinds)) for member, rolls in trust.rolls.items()]
        print_table(("member", *(WORDS[kind].en for kind in kinds)), rows)
        for kind in filter(_totals(trust.rolls.values()).get, kinds):
            print(f"{WORDS[kind].en.capitalize()}: {_MEANINGS[kind]}.")
    if trust.devices:
        print("\nDevices:")
        rows = [
            (name(member), fingerprint(key), *_figures(device), "; ".join(_remarks(device, sees_every_roll)))
            for (member, key), device in sorted(trust.devices.items(), key=lambda each: name(each[0][0]))
        ]
        print_table(
            ("member", "fingerprint", "since entry", "rolls", "as witness", "last signed", "vouches up to", "remarks"),
            rows,
        )


def beyond_the_signatures(
    trust: Trust, names: Mapping[str, str], last: int, erased_by: Mapping[int, int]
) -> Iterator[str]:
    if trust.devices:
        yield (
            "whose the devices are, and that no signature was removed. Ask each member to open Backstage: the file "
            "must have their fingerprint, and the last entry that they signed"
        )
    covered, player = trust.furthest_player()
    if not covered:
        yield "that the host did not rewrite the past, since no player’s device vouches for it. Only a receipt can"
    else:
        yield (
            f"that the host did not rewrite or cut off what follows entry {covered}, the last for which a player "
            f"({_name(names, player)}) vouches. The file ends at entry {last}, and only a receipt covers the rest"
        )
    if exposed := weakened({covered: ""}, erased_by).get(covered):
        yield (
            f"that the erasure in entry {erased_by[exposed]} hides no rewrite of entry {exposed} or of earlier ones, "
            "since no player’s device has signed after it"
        )
    if unsigned := _totals(trust.rolls.values())["server"]:
        yield f"that the host did not choose the dice of the {_counted(unsigned, 'roll')} that no device signed"
    if alone := _totals(each for member, each in trust.rolls.items() if member in trust.staff)["signed"]:
        rolls = _counted(alone, "roll")
        yield f"that staff with access to the server did not choose the dice of their {rolls} with no witness"
    if trust.reworded:
        yield f"the arguments of {entries(trust.reworded)}, which lost words after they were signed"


def entries(seqs: list[int]) -> str:
    listed = ", ".join(map(str, seqs[:_SEQS_LISTED])) + ", ..." * (len(seqs) > _SEQS_LISTED)
    return f"{len(seqs)} {'entry' if len(seqs) == 1 else 'entries'} ({listed})"


def _name(names: Mapping[str, str], member: str) -> str:
    return harmless(member_name(names.get(member, member), "en"))


def _totals(counts: Iterable[Counter[Assurance]]) -> Counter[Assurance]:
    return sum(counts, Counter())


def _figures(device: DeviceRecord) -> tuple[str, ...]:
    return (
        str(device.enrolled),
        str(device.rolls),
        str(device.witnessed),
        str(device.last or "-"),
        str(device.covers or "-"),
    )


def _remarks(device: DeviceRecord, sees_every_roll: bool) -> Iterator[str]:
    if not device.covers:
        yield "has signed nothing"
    if device.relinked:
        yield "came through a link that a GM or the host issued"
    if device.unused and sees_every_roll:
        yield f"also witnessed {_counted(device.unused, 'roll')} that the log lacks or shows with no witness"
    if device.resent:
        yield f"had to send {_counted(device.resent, 'roll')} anew"


def _counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"
