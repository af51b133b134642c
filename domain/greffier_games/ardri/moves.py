"""Rolls come from the MD's requests. What is left is a hit to bank, and experience to agree on."""

from collections.abc import Iterator

from greffier_domain.moves import ANY_NUMBER, Choice, Moves, OpenMove
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_games.ardri.sheet import Memory, Proposal

_SPARE_HIT = Text("{character} a une réussite de trop", "{character} has a hit to spare")
_BANK = Text("Emmagasiner le {value}", "Bank the {value}")
_PROPOSED = Text(
    "{who} propose de progresser[ en {talent}][ en {raised:word}][ pour {cost} XP]",
    "{who} proposes to improve[ in {talent}][ in {raised:word}][ for {cost} XP]",
)
_AGREE = Text("Accorder", "Agree")
_AT_A_COST = Text("Accorder et fixer le coût", "Agree, and state the cost")


def _of_character(table: Table, character: str) -> Iterator[OpenMove]:
    memory = table.memory(character, Memory)
    if memory.roll:
        hits = sorted(set(memory.spare_hits))
        choices = [Choice("ardri.bank", {"character": character, "value": value}, _BANK) for value in hits]
        yield OpenMove(memory.roll, character, _SPARE_HIT, choices, optional=True, sight=None)
    if memory.proposal:
        yield _ruling_on(character, memory.proposal)


def _ruling_on(character: str, proposal: Proposal) -> OpenMove:
    who = {"character": character}
    wanted = who | {name: value for name, value in proposal.dump().items() if name in ("domain", "talent")}
    choices = [
        *([Choice("ardri.advance", wanted | {"cost": proposal.cost}, _AGREE)] if proposal.cost is not None else []),
        Choice("ardri.advance", wanted, _AT_A_COST, needs={"cost": ANY_NUMBER}),
        Choice("ardri.decline_advance", who),
    ]
    values = proposal.dump() | {"who": character, "raised": None if proposal.talent else proposal.domain}
    return OpenMove(proposal.id, None, _PROPOSED, choices, values)


MOVES = Moves(of_character=_of_character)
