"""`check`: which campaigns of a store are sound, and what to do about the others."""

from collections.abc import Iterator
from functools import partial

import typer

from greffier_server.bootstrap import open_database
from greffier_server.cli.progress import with_progress
from greffier_server.cli.shared import DatabaseOption
from greffier_server.settings import StoreSettings
from greffier_server.storage.maintenance.advice import advise
from greffier_server.storage.maintenance.soundness import Report, check_store


def check(database: DatabaseOption = None) -> None:
    settings = StoreSettings(database=database)
    with open_database(database, read_only=True) as store:
        report = check_store(store, partial(with_progress, description="Checking"))
        print(*_lines(report, settings), sep="\n")
        if report.lasting_damage:
            print(f"\n{advise(settings, store, store.games, report)}")
    if report.damage:
        raise typer.Exit(1)


def _lines(report: Report, settings: StoreSettings) -> Iterator[str]:
    for verdict in report.verdicts:
        if not verdict.damage:
            yield f"{verdict.campaign}: sound, {verdict.entries} entries."
        for damage in verdict.damage:
            yield f"{verdict.campaign}: DAMAGED in {damage.place.en}: {damage.cause}."
        if verdict.not_compared:
            yield f"  Its derived rows were not compared with its journal. {verdict.not_compared}"
        if [damage.spot for damage in verdict.damage] == ["derived"] and not report.structure:
            rebuild = settings.command("rebuild", verdict.campaign)
            yield f"  Nothing is lost. A server rebuilds these rows by itself. To do it now, run: {rebuild}"
    if report.structure:
        yield f"The store itself is DAMAGED: {report.structure}."
    damaged = sum(bool(verdict.damage) for verdict in report.verdicts)
    yield f"Campaigns: {len(report.verdicts) - damaged} sound, {damaged} damaged."
