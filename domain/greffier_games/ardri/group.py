"""En cas de concurrence, en cas de coordination: rolls by several characters."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import prod
from typing import Annotated

from greffier_domain import entry_parts
from greffier_domain.dice import Dice
from greffier_domain.entry_parts import Place
from greffier_domain.events import PlayEvent
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Command, Decision, GroupCommand, Odds, Result
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import GROUP_SIZE, Between, CharacterId, Json, Overt, Value
from greffier_games.ardri.action import Attempt, Rolled
from greffier_games.ardri.murphy import spare_hit_at_stake
from greffier_games.ardri.options import Options
from greffier_games.ardri.sheet import Sheet

NOT_THE_SAME_TEST = Refusal(
    "not_the_same_test",
    Text(
        "En concurrence, tous lancent sous le même domaine ou la même caractéristique.",
        "In a competition everyone rolls the same domain or characteristic.",
    ),
)
_AT_LEAST = Text("Au moins {hits} {hits:réussite|réussites}", "At least {hits} {hits:hit|hits}")
_COMES_FIRST = Text("{name} arrive en tête", "{name} comes first")

Rank = tuple[int, int, tuple[int, ...]]
Ranking = tuple[tuple[CharacterId, ...], ...]


class Share(Rolled):
    own_threshold: int
    hit_dice: tuple[int, ...]


class RollShare(Attempt, Command):
    """One character's part in a group roll."""

    type = "ardri.share"
    caption = Text("Jet de groupe", "Group roll")
    returns = Share
    role = "server"
    player_choices = frozenset({"murphy"})
    alternatives = frozenset({"domain", "characteristic"})

    def own_threshold(self, table: Table) -> int:
        return sum(value for _, value in self.own_terms(table.sheet(self.character, Sheet)))

    def decide(self, table: Table, dice: Dice) -> Decision:
        throw, rolled = yield from self.throw(table, dice, in_group=True)
        return Share(**rolled.dump(), own_threshold=self.own_threshold(table), hit_dice=throw.hit_dice)

    def forewarning(self, table: Table) -> Text | None:
        return spare_hit_at_stake(table, self.character)

    def odds(self, table: Table) -> Odds:
        """The group decides who succeeds, so these are only the chances of enough hits for a lone roll."""
        odds, needed = self.chances(table), table.options(Options).hits_needed
        return replace(odds, headline=(_AT_LEAST.given({"hits": needed}), odds.success or Fraction(0)))


class _Group(GroupCommand):
    player_choices = RollShare.player_choices
    alternatives = RollShare.alternatives

    rolls: Overt[Annotated[tuple[Attempt, ...], Between(2, GROUP_SIZE)]]

    def parts(self) -> list[RollShare]:
        return [RollShare.load(attempt.dump()) for attempt in self.rolls]

    def forewarning(self, table: Table) -> Text | None:
        return next(filter(None, (part.forewarning(table) for part in self.parts())), None)


class Score(Value):
    """What a competition compared of one character."""

    character: CharacterId
    hits: Overt[int]
    own_threshold: int


_HITS = Text("{hits} {hits:réussite|réussites}", "{hits} {hits:hit|hits}")
_BY_THRESHOLD = Text(f"{_HITS.fr}, seuil de {{own_threshold}}", f"{_HITS.en}, threshold {{own_threshold}}")
_BY_DICE = Text(f"{_HITS.fr}, dés plus bas", f"{_HITS.en}, lower dice")


def _places(seen: Json) -> Iterator[Place]:
    """A tie on hits says what broke it, if the reader knows the thresholds."""
    scores = {score["character"]: score for score in seen.get("scores", ())}
    rank = 1
    for index, tied in enumerate(seen["ranking"]):
        behind = [scores[other] for later in seen["ranking"][index + 1 :] for other in later if other in scores]
        for character in tied:
            score = scores.get(character)
            rivals = [other for key, other in scores.items() if key not in tied]
            yield Place(character, rank, reason=_reason(score, rivals, behind).given(score) if score else None)
        rank += len(tied)


def _reason(score: Json, rivals: Sequence[Json], behind: Sequence[Json]) -> Text:
    if (own := score.get("own_threshold")) is None:
        return _HITS
    if any((other["hits"], other.get("own_threshold")) == (score["hits"], own) for other in behind):
        return _BY_DICE
    is_tie_broken = any(other["hits"] == score["hits"] and other.get("own_threshold") != own for other in rivals)
    return _BY_THRESHOLD if is_tie_broken else _HITS


class CompetitionRanked(PlayEvent):
    text = Text("Classement : {ranking}", "Ranking: {ranking}")
    shown_as = (entry_parts.Ranking(Text("Classement", "Ranking"), _places),)

    ranking: Overt[Ranking]
    scores: Overt[tuple[Score, ...] | None] = None


class Ranked(Result):
    ranking: Overt[Ranking]


def _rank(hit_dice: Sequence[int], own_threshold: int, options: Options) -> Rank:
    """Sorts the best first: most hits, then the higher threshold, then the lowest dice."""
    return -len(hit_dice), -own_threshold, (sum(hit_dice),) if options.tie_break == "sum" else tuple(hit_dice)


class Compete(_Group):
    """Rank characters who want the same thing, such as the initiative."""

    type = "ardri.compete"
    caption = Text("Concurrence", "Competition")
    returns = Ranked

    def check(self, table: Table) -> None:
        if len({attempt.domain or attempt.characteristic for attempt in self.rolls}) > 1:
            raise NOT_THE_SAME_TEST()

    def conclude(self, table: Table, results: Sequence[Share]) -> Decision:
        ranks = [_rank(share.hit_dice, share.own_threshold, table.options(Options)) for share in results]
        ranking = tuple(
            tuple(character for character, own in zip(self.actors(), ranks, strict=True) if own == rank)
            for rank in sorted(set(ranks))
        )
        yield CompetitionRanked(ranking=ranking, scores=self.scores(results))
        return Ranked(ranking=ranking)

    def scores(self, results: Sequence[Share]) -> tuple[Score, ...] | None:
        return tuple(
            Score(character=character, hits=share.hits, own_threshold=share.own_threshold)
            for character, share in zip(self.actors(), results, strict=True)
        )

    def odds(self, table: Table) -> Odds:
        """Each character's chance to come first, alone or tied. `success` is that of the first listed."""
        options, ways = table.options(Options), {}
        for part in self.parts():
            own, throws = part.own_threshold(table), part.throws(table)
            ways[part.character] = Counter(_rank(throw.hit_dice, own, options) for throw in throws)
        first = dict.fromkeys(ways, 0)
        no_better = {character: counted.total() for character, counted in ways.items()}
        rolls = prod(no_better.values())
        for rank in sorted({rank for counted in ways.values() for rank in counted}):
            for character, counted in ways.items():
                first[character] += counted[rank] * prod(n for other, n in no_better.items() if other != character)
            no_better = {character: n - ways[character][rank] for character, n in no_better.items()}
        chances = {character: Fraction(n, rolls) for character, n in first.items()}
        listed_first = self.rolls[0].character
        headline = _COMES_FIRST.given({"name": table.name(listed_first)}), chances[listed_first]
        return Odds(success=chances[listed_first], outcomes=chances, headline=headline)


class CoordinationResolved(PlayEvent):
    text = Text(
        "Coordination : {hits} {hits:réussite|réussites} sur {needed} requises, {success:succès|échec}",
        "Coordination: {hits} {hits:hit|hits} of {needed} needed, {success:success|failure}",
    )
    moment = Text("[{success:?}Coordination réussie]", "[{success:?}Coordination succeeds]")

    hits: Overt[int]
    needed: Overt[int]
    success: Overt[bool]


class Pooled(Result):
    hits: Overt[int]
    needed: Overt[int]
    success: Overt[bool]


class Coordinate(_Group):
    """Pool the hits of characters who work together: they need one each, and a margin."""

    type = "ardri.coordinate"
    caption = Text("Coordination", "Coordination")
    returns = Pooled

    def needed(self, table: Table) -> int:
        return len(self.rolls) + table.options(Options).coordination_margin

    def conclude(self, table: Table, results: Sequence[Share]) -> Decision:
        hits, needed = sum(share.hits for share in results), self.needed(table)
        yield CoordinationResolved(hits=hits, needed=needed, success=hits >= needed)
        return Pooled(hits=hits, needed=needed, success=hits >= needed)

    def odds(self, table: Table) -> Odds:
        pooled, needed = Counter({0: 1}), self.needed(table)
        for attempt in self.rolls:
            own = Counter(len(throw.hit_dice) for throw in attempt.throws(table))
            before, pooled = pooled, Counter()
            for hits, ways in before.items():
                pooled.update({hits + more: ways * more_ways for more, more_ways in own.items()})
        enough = sum(ways for hits, ways in pooled.items() if hits >= needed)
        return Odds(success=Fraction(enough, pooled.total()), threshold=needed)
