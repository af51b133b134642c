"""Keeping a campaign's read models up with its journal, and reading them. Every call blocks.

A build that other code made is *outdated*. It goes on serving while the next one is built beside it. A reader catches a
model up only if that is quick, and never depends on being able to write.
"""

import logging
import zlib
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

from eventsourcing.persistence import OperationalError

from greffier_domain import limits
from greffier_domain.support.caching import cached_property
from greffier_domain.support.pacing import paced
from greffier_projections.read_models import READ_MODELS as MODELS
from greffier_projections.read_models.journal_scan import Subjects
from greffier_projections.read_models.model import Cells, ReadModel
from greffier_projections.read_models.subjects import LOST_BY_AN_ERASURE, LOST_BY_AN_UPGRADE, SUBJECTS
from greffier_server.protocol.problems import UNKNOWN_CAMPAIGN
from greffier_server.storage.campaign.journal import LATEST, Journal
from greffier_server.storage.engine.database import TRACKING, UNFORGOTTEN, Database
from greffier_server.storage.engine.slices import batched
from greffier_server.storage.queries.builds import Build, Overtaken, made_today
from greffier_server.storage.queries.folding import ERASED_FROM, Folding, StoredPast

logger = logging.getLogger(__name__)

T = TypeVar("T")

BATCH_ENTRIES = 512
BATCHES_PER_WRITE = 8
"""Most cells change in every batch, so they are stored once for several."""
_CAMPAIGNS_PER_STATEMENT = 500
_ATTEMPTS = 20
_NEVER_BUILT = "a read model is dropped as fast as it is built"


@dataclass(frozen=True, slots=True, eq=False)
class Serving:
    cells: Cells
    build: Build
    is_outdated: bool


class Projection:
    """One read model of one campaign, as far as `journal` or further. `words` has only what its build has."""

    def __init__(self, model: ReadModel, journal: Journal) -> None:
        self._model, self._journal = model, journal
        self._serving: Serving | None = None
        self._damaged: set[int] = set()

    def named(self, part: int, names: Collection[str]) -> Mapping[str, bytes]:
        return self.read(lambda serving: serving.cells.named(part, names)) if names else {}

    def containing(self, part: int, fragment: str) -> Sequence[bytes]:
        return self.read(lambda serving: serving.cells.containing(part, fragment))

    def beginning(self, part: int, prefix: str) -> Mapping[str, bytes]:
        return self.read(lambda serving: serving.cells.beginning(part, prefix))

    def within(self, parts: range) -> Sequence[bytes]:
        return self.read(lambda serving: serving.cells.within(parts))

    def read(self, ask: Callable[[Serving], T]) -> T:
        """It asks again if the build is replaced meanwhile, or proves damaged."""
        for _ in range(_ATTEMPTS):
            try:
                self._serving = self._serving or self._open()
                return ask(self._serving)
            except Overtaken:
                pass
            except zlib.error:
                build, _ = Build.read(self._journal.database, self._journal.campaign, self._model)
                self._damaged.add(build.number)
                with suppress(OperationalError):
                    _discard(build)
            self._serving = None
        raise OperationalError(_NEVER_BUILT)

    @cached_property
    def head(self) -> int:
        return self._journal.head() if self._journal.seq == LATEST else self._journal.seq

    def _open(self) -> Serving:
        model, journal, build = self._model, self._journal, self._usable()
        is_outdated = build.made_by != made_today(journal.database, model)
        if is_outdated or build.erasures or build.position < self.head:
            with suppress(OperationalError):  # The disk may be full.
                self._catch_up_if_due(build, is_outdated)
            build = self._usable()
            is_outdated = build.made_by != made_today(journal.database, model)
        is_behind, moving = build.position < self.head, replace(build, may_move=True)
        cells: Cells = moving
        if model is SUBJECTS and (is_behind or is_outdated or build.erasures):
            cells = Subjects(moving, build.position, _lost_subjects(build), StoredPast(journal), self.head)
        elif not model.is_index and (is_behind or build.erasures or build.version != model.version):
            cells = folding = Folding(model, build, _afresh(journal))
            _advance([folding], journal, self.head, store=False)
        return Serving(cells, build, is_outdated)

    def _catch_up_if_due(self, build: Build, is_outdated: bool) -> None:
        """The journal can be scanned for what an index lacks. Other models hold answers, and must be complete."""
        model, journal = self._model, self._journal
        if self.head <= limits.ENTRIES_INDEXED_ON_READING or not (build.number or model.is_index):
            catch_up(journal, [model])
        elif not model.is_index:
            _advance([Folding(model, build, _afresh(journal))], journal, self.head, store=True)
        elif not (is_outdated or build.erasures) and self.head - build.position <= limits.ENTRIES_INDEXED_ON_READING:
            catch_up(journal, [model])

    def _usable(self) -> Build:
        database, campaign = self._journal.database, self._journal.campaign
        build, _ = Build.read(database, campaign, self._model)
        is_usable = _can_serve(build, self._model) and build.number not in self._damaged
        return build if is_usable else Build(database, campaign, build.slot)


def catch_up(journal: Journal, models: Sequence[ReadModel] = MODELS) -> None:
    """Bring builds of today's code to the head. Each batch of entries is read once for all that lack it."""
    database, head, losses = journal.database, journal.head(), 0
    while losses < _ATTEMPTS:
        if not journal.head():
            raise UNKNOWN_CAMPAIGN()
        before = _progress(journal)
        with suppress(Overtaken):
            found = [(model, _todays(journal, model)) for model in models]
            behind = [(model, build) for model, build in found if build.position < head or build.erasures]
            afresh = _afresh(journal)
            _advance([Folding(model, build, afresh) for model, build in behind], journal, head, store=True)
            for model in (model for model, build in found if build.slot != model.name):
                outdated, coming = Build.read(database, journal.campaign, model)
                if coming.position < head:
                    raise Overtaken
                coming.take_place_of(outdated)
            return
        losses += _progress(journal) <= before  # Another process that does the same work is no reason to give up.
    raise OperationalError(_NEVER_BUILT)


def forget_erased(database: Database) -> None:
    """Take erased words out of every build that may hold some. One that cannot be mended is dropped."""
    models = {model.name: model for model in MODELS}
    while unforgotten := database.query(UNFORGOTTEN):
        for row in unforgotten:
            build = Build(database, *row)
            model = models.get(build.slot.partition(" ")[0])
            try:
                if model and _can_serve(build, model):
                    Folding(model, build, _afresh(Journal(database, build.campaign))).mend(store=True)
                    continue
            except Overtaken:
                continue
            except (OperationalError, CancelledError):
                raise
            except Exception:  # A missing game, damage or a fault in a text must not keep the words there.
                logger.exception("The read model %s of campaign %s is dropped", build.slot, build.campaign)
            build.drop()


def positions(database: Database, campaigns: Collection[str]) -> dict[str, int]:
    """How far all the read models of each campaign have got, with today's code."""
    today = {model.name: made_today(database, model) for model in MODELS}
    reached = {campaign: dict.fromkeys(today, 0) for campaign in campaigns}
    for some in batched(campaigns, _CAMPAIGNS_PER_STATEMENT):
        statement = f"SELECT * FROM {TRACKING} WHERE campaign IN ({','.join('?' * len(some))})"
        for build in (Build(database, *row) for row in database.query(statement, some)):
            if build.made_by == today.get(build.slot):
                reached[build.campaign][build.slot] = build.position
    return {campaign: min(each.values()) for campaign, each in reached.items()}


def far_behind(database: Database) -> list[str]:
    """The campaigns whose read models lack more than a reader would add."""
    heads = {campaign: Journal(database, campaign).head() for campaign in paced(database.campaigns())}
    return [
        each
        for each, position in positions(database, heads).items()
        if heads[each] - position > limits.ENTRIES_INDEXED_ON_READING
    ]


def _advance(foldings: Sequence[Folding], journal: Journal, head: int, *, store: bool) -> None:
    folding, batches = None, 0
    try:
        for folding in foldings:
            folding.mend(store=store)
        while behind := [each for each in foldings if each.position < head]:
            start, batches = min(each.position for each in behind), batches + 1
            if not (entries := list(journal.entries(start + 1, min(head, start + BATCH_ENTRIES)))):
                raise UNKNOWN_CAMPAIGN()
            for folding in behind:
                if lacking := entries[folding.position - start :]:
                    folding.add(lacking)
                    if store and (folding.position == head or folding.is_large or batches % BATCHES_PER_WRITE == 0):
                        folding.store()
    except zlib.error:
        if not (store and folding):
            raise
        _discard(folding.build)
        raise Overtaken from None


def _todays(journal: Journal, model: ReadModel) -> Build:
    """The build made by today's code. A new one starts beside an outdated one that can serve, or replaces it."""
    today = made_today(journal.database, model)
    for is_last_try in (False, True):
        build, coming = Build.read(journal.database, journal.campaign, model)
        if build.made_by != today and (_can_serve(build, model) or coming.made_by == today):
            build = coming
        if build.made_by == today:
            return build
        if not is_last_try:
            if build.number:
                build.drop()
            build.begin(today)
    raise Overtaken


def _lost_subjects(build: Build) -> tuple[str, ...]:
    today = made_today(build.database, SUBJECTS)
    if build.made_by.removesuffix(ERASED_FROM) != today:
        return LOST_BY_AN_UPGRADE
    return LOST_BY_AN_ERASURE if build.erasures or build.made_by != today else ()


def _can_serve(build: Build, model: ReadModel) -> bool:
    return build.version == model.version or bool(model.upcast and build.version == model.version - 1)


def _progress(journal: Journal) -> int:
    statement = f"SELECT coalesce(sum(position), 0) FROM {TRACKING} WHERE campaign = ?"
    return int(journal.database.query(statement, (journal.campaign,))[0][0])


def _afresh(journal: Journal) -> Journal:
    return Journal(journal.database, journal.campaign).with_missing_diffs()


def _discard(build: Build) -> None:
    logger.warning("The read model %s of campaign %s is damaged, and is built again", build.slot, build.campaign)
    build.drop()
