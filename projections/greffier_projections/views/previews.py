"""What a command would do, for the one who is about to send it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

from greffier_domain import limits
from greffier_domain.commands.characters import CharacterCreated, CreateCharacter
from greffier_domain.commands.follow_ups import lapsing
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import History, marks_made_by
from greffier_domain.journal.mentions import ids_in, mentions_in_states
from greffier_domain.journal.previewing import AmendmentPreview, PossibleChanges, Preview
from greffier_domain.journal.world import World
from greffier_domain.rules import Odds
from greffier_domain.state import Caution, CharacterState, Sight
from greffier_domain.support.merge import Json
from greffier_domain.support.pacing import give_way
from greffier_domain.text import Language, Text
from greffier_projections.views.describing import warning
from greffier_projections.views.entries import entry_view
from greffier_projections.views.erased import character_name
from greffier_projections.views.moved import Comparison, Moved, over_futures
from greffier_projections.views.quoting import in_parts
from greffier_projections.views.state import state_patch
from greffier_projections.visibility import STRANGER, Viewer, disclose_odds

_FEW = Text("Seuls le verront le MJ et {names}.", "Only these will see it: the GM, {names}.")
_SUCCESS = Text("Réussite", "Success")
_GM_ALONE = Text("Seul le MJ le verra.", "Only the GM will see it.")
_RULING = Text(
    "Pour {names} : la décision et son motif, sans le secret.",
    "For {names}: the ruling and its reason, without the secret.",
)
_SETTLES = Text("Cela règle la contestation ({names}).", "This settles the contest by {names}.")
_STILL_SHOWS = Text(
    "La table pourra tout de même voir changer : {places}.", "The table may still see these change: {places}."
)
_CUTS_SHORT = Text("Attention : {what}.", "Beware: {what}.")
_MAY_CUT = Text("Selon les nouveaux dés : {what}.", "Depending on the new dice: {what}.")
_REOPENS = Text("Cela rouvre la contestation ({names}).", "This reopens the contest by {names}.")
_LAPSES = Text(
    "La demande de jet[ à {names}] deviendra sans objet : {what}.", "The request[ to {names}] will lapse: {what}."
)
_COMES_TO_LIGHT = Text("Les joueurs découvriront {name}.", "The players will learn of {name}.")
_NAME_SHOWS = Text(
    "Les joueurs apprendront que « {alias} » s’appelle {name}.", "The players will learn that “{alias}” is {name}."
)
_SHEET_SHOWS = Text("{name} : tout le monde verra sa fiche cachée.", "Everyone will see {name}’s hidden sheet.")


def preview_view(
    preview: Preview, world: World, history: History, read: Callable[[int], Json], viewer: Viewer, language: Language
) -> Json:
    """`read` gives the view of an earlier entry."""
    view: Json = {}
    if preview.sight.visibility != "public":
        view["seen_by"] = _seen_by(preview.sight, world, viewer, language)
    if odds := disclose_odds(preview, viewer):
        view["odds"] = odds_view(odds, preview.rule, world, viewer, language)
    if confirmation := world.games.command(preview.rule).confirmation:
        view["confirmation"] = confirmation[language]
    notices = [*_notices(preview, world, viewer, language), *cut_short(preview.cut_short, world, viewer, language)]
    notices += _consequences(preview, world, viewer, language)
    if notices := [*notices, *_lapses(preview, world, history, viewer, language)]:
        view["notices"] = notices
    if preview.amendment:
        view |= _amendment(preview.amendment, read, _retelling(preview.entry, history, viewer, language))
        possible, comparison = preview.possible, _comparison(preview.possible, world, viewer, language)
        futures = [comparison.abridged(possible.before, changes) for changes in possible.futures]
        view["moved"] = over_futures([future.listed for future in futures])
        if more := max((future.more for future in futures), default=0):
            view["moved_more"] = more
    if entry := preview.entry:
        view["patch"] = state_patch(world, world.after(entry), entry, viewer)
        told = entry_view(entry, viewer, language)
        view |= {name: told[name] for name in ("text", "parts", "result", "carried") if name in told}
        if entry.command.args.get("updates"):
            view["moved"] = over_futures(_moved(preview.possible, world, viewer, language))
        if budgets := _budgets(entry, world, language):
            view["budgets"] = budgets
    return view


def cut_short(
    cautions: Iterable[Caution], world: World, viewer: Viewer, language: Language, wording: Text = _CUTS_SHORT
) -> Iterator[str]:
    for caution in cautions:
        named = {key: found for key in ids_in(caution.values) if (found := world.character(key))}
        if all(map(viewer.knows, named.values())):
            names = {key: character_name(viewer.name_of(found), language) for key, found in named.items()}
            text = warning(caution.but(values=viewer.mask(caution.values)), world.games, language, names)
            yield wording.fill(language, {"what": text})


def _lapses(preview: Preview, world: World, history: History, viewer: Viewer, language: Language) -> Iterator[str]:
    entry = preview.entry
    for key in lapsing(world, entry, world.after(entry), history) if entry and viewer.is_staff else ():
        if request := world.play.requests.get(key):
            names = [found.name for found in map(world.character, request.waiting) if found]
            yield _LAPSES.fill(language, {"names": names, "what": world.games.command(request.type).caption})


def _budgets(entry: Entry, world: World, language: Language) -> list[Json]:
    """For a new character: what is left of each, with the rank of its step."""
    created = entry.loaded_events[0] if entry.command.type == CreateCharacter.type else None
    if not isinstance(created, CharacterCreated):
        return []
    creation = entry.games.needed(created.system).creation(world.register.rulings[created.system])
    return [
        {"step": rank, "label": budget.label[language], "left": left, "allowed": allowed}
        for rank, step in enumerate(creation.steps)
        for budget in step.budgets
        for left, allowed in [budget.standing(created.sheet)]
        if left < 0 or not budget.only_if_over
    ]


def odds_view(odds: Odds, rule: str, world: World, viewer: Viewer, language: Language) -> Json:
    words = world.games.words(world.games.game_of(rule).key)

    def label(key: str) -> str:
        give_way()
        character = world.character(key)
        return (
            words[key][language]
            if key in words
            else character_name(viewer.name_of(character), language)
            if character
            else key
        )

    view: Json = {
        "outcomes": {key: float(chance) for key, chance in odds.outcomes.items()},
        "breakdown": [{"key": key, "label": label(key), "value": value} for key, value in odds.breakdown],
        "labels": {key: label(key) for key in odds.outcomes if label(key) != key},
    }
    if odds.success is not None:
        view |= {"success": float(odds.success)} | ({} if odds.is_an_estimate else {"exact": str(odds.success)})
    if odds.is_an_estimate:
        view["estimate"] = True
    if headline := odds.headline or (odds.success is not None and (_SUCCESS, odds.success)):
        view["headline"] = {"label": headline[0][language], "chance": float(headline[1])}
    if odds.threshold is not None:
        view["threshold"] = odds.threshold
    return view


def _retelling(entry: Entry | None, history: History, viewer: Viewer, language: Language) -> Callable[[int], Json]:
    """How a later entry would read after an amendment. Nothing is known of it while dice have yet to be rolled."""
    marks = marks_made_by(entry) if entry else {}

    def retold(seq: int) -> Json:
        if seq not in marks or not marks[seq].retold:
            return {}
        view = entry_view(next(history.entries(seq, seq)), viewer, language, [*history.marks(seq), marks[seq]])
        return {"becomes": in_parts(view)}

    return retold


def _amendment(amendment: AmendmentPreview, read: Callable[[int], Json], retold: Callable[[int], Json]) -> Json:
    @cache
    def quoted(seq: int) -> Json:
        return in_parts(read(seq))

    def with_its_fate(seq: int) -> Json:
        return quoted(seq) | ({"fate": fates[seq]} if seq in fates else {"fate": "carried", **retold(seq)})

    def told(seqs: Sequence[int]) -> list[Json]:
        return [quoted(seq) for seq in seqs[: limits.PREVIEW_ENTRIES]]

    fates = dict.fromkeys(amendment.seen_to_drop, "may_be_undone") | dict.fromkeys(amendment.drop, "undone")
    # If they cannot all be told, those that go come first.
    later = sorted(sorted(amendment.affected, key=lambda seq: seq not in fates)[: limits.PREVIEW_ENTRIES])
    lists = {
        "later": list(map(with_its_fate, later)),
        "older_rules": amendment.under_older_rules,
        "may_drop": amendment.may_drop,
        "sampled": amendment.is_a_sample,
        "struck": told([revision.seq for revision in amendment.revisions if revision.strikes_out]),
        "restored": told([revision.seq for revision in amendment.revisions if revision.restores]),
    }
    return {"drop": amendment.drop} | {name: found for name, found in lists.items() if found}


def _consequences(preview: Preview, world: World, viewer: Viewer, language: Language) -> Iterator[str]:
    """What an amendment would do to the later entries and to the states."""
    if amendment := preview.amendment:
        if members := [contest.member for contest in amendment.reopened if contest.member in world.register.members]:
            yield _REOPENS.fill(language, {"names": _names(list(dict.fromkeys(members)), world, viewer)})
        yield from cut_short(amendment.cut_short, world, viewer, language, _CUTS_SHORT if preview.entry else _MAY_CUT)


def _comparison(possible: PossibleChanges, world: World, viewer: Viewer, language: Language) -> Comparison:
    mentions = mentions_in_states(world.register.members, possible.before, possible.futures)
    return Comparison(world.games, mentions, viewer, language)


def _moved(possible: PossibleChanges, world: World, viewer: Viewer, language: Language) -> list[list[Moved]]:
    comparison = _comparison(possible, world, viewer, language)
    return [comparison.moved(possible.before, changes) for changes in possible.futures]


def _names(members: list[str], world: World, viewer: Viewer) -> list[str]:
    return viewer.mask([world.register.members[member].name for member in members])


def _players(members: list[str | None], world: World) -> list[str]:
    known = world.register.members
    return [key for key in dict.fromkeys(members) if key and key in known and not world.register.is_staff(key)]


def _seen_by(sight: Sight, world: World, viewer: Viewer, language: Language) -> Json:
    members = _players([sight.audience, *(sight.to or ())], world) if sight.visibility == "private" else []
    text = (_FEW if members else _GM_ALONE).fill(language, {"names": _names(members, world, viewer)})
    return {"visibility": sight.visibility, "members": members, "text": text}


def _notices(preview: Preview, world: World, viewer: Viewer, language: Language) -> Iterator[str]:
    sight = preview.sight
    if contesters := _players(list(preview.contesters), world):
        yield _SETTLES.fill(language, {"names": _names(contesters, world, viewer)})
    if apart := [member for member in contesters if not sight.admits(member)]:
        yield _RULING.fill(language, {"names": _names(apart, world, viewer)})
    if viewer.is_staff:
        yield from dict.fromkeys(_coming_to_light(preview.possible, language))
    if preview.read_hidden and not viewer.is_staff:
        return
    # What may change tells of whatever the command read, and a blind one may read an earlier blind roll.
    if sight.visibility == "private" or (sight.visibility == "blind" and viewer.is_staff):
        futures = _moved(preview.possible, world, STRANGER.under(world.register), language)
        if places := list(dict.fromkeys(moved.place for future in futures for moved in future)):
            yield _STILL_SHOWS.fill(language, {"places": places[: limits.EFFECTS_ALIKE]})
    if preview.forewarning:
        yield from preview.forewarning[language].split("\n")


def _coming_to_light(possible: PossibleChanges, language: Language) -> Iterator[str]:
    for key, new in (change for changes in possible.futures for change in changes.items()):
        old = possible.before.get(key)
        if isinstance(old, CharacterState) and isinstance(new, CharacterState) and new.live and STRANGER.knows(new):
            about = {"name": new.name, "alias": old.known_as}
            if not STRANGER.knows(old):
                yield _COMES_TO_LIGHT.fill(language, {"name": new.known_as})
            elif old.known_as != old.name and new.known_as == new.name:
                yield _NAME_SHOWS.fill(language, about)
            if STRANGER.sees_sheet(new) and not STRANGER.sees_sheet(old):
                yield _SHEET_SHOWS.fill(language, about)
