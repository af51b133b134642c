"""The events that tell an action and its dice."""

from collections.abc import Iterator, Sequence

from greffier_games.custom.play.attempt import Attempt, Throw
from greffier_games.custom.play.events import ActionTaken, DiceNamed, TestRolled
from greffier_games.custom.play.terms import numbers_read, terms_of
from greffier_games.custom.rules.names import TOTAL, names_opponent


def told(
    attempt: Attempt, throws: Sequence[Throw], kept: Sequence[int], *, tells_totals: bool
) -> Iterator[ActionTaken | TestRolled | DiceNamed]:
    scope, rule = attempt.scope, attempt.rule
    others = tuple(each for each in attempt.targets if each != scope.character)
    about: dict[str, object] = {
        "character": scope.character,
        "name": rule.name,
        "item": scope.item,
        "terms": terms_of(scope),
    }
    whom: dict[str, object] = (
        {"targets": attempt.targets} if rule.targets == "several" else {"opponent": others[0] if others else None}
    )
    if rule.roll or rule.outcomes:
        faces = tuple(face for step, shown in throws if step == TOTAL or step in rule.in_the_roll for face in shown)
        yield _rolled(attempt, about | whom, faces, kept, tells_totals=tells_totals)
    else:
        yield ActionTaken.load(about | whom)
    for step, faces in throws:
        if faces and step != TOTAL and step not in rule.in_the_roll:
            veiled_by = tuple(each for each in scope.hidden_behind([f"@{step}"]) if each != scope.character)
            name, amount = rule.dice[step][0].name, scope.rolled[step]
            yield DiceNamed(
                character=scope.character, name=name, faces=faces, amount=amount, veiled_by=veiled_by or None
            )


def _rolled(
    attempt: Attempt, about: dict[str, object], faces: tuple[int, ...], kept: Sequence[int], *, tells_totals: bool
) -> TestRolled:
    scope, rule, is_hidden = attempt.scope, attempt.rule, attempt.scope.cast.is_hidden
    total, numbers, outcome = scope.rolled.get(TOTAL), numbers_read(scope), attempt.outcome
    behind = tuple(each for each in scope.hidden_behind([rule.roll]) if each != scope.character)
    is_one_sided = (
        tells_totals and bool(scope.opponent and is_hidden(scope.opponent)) and not is_hidden(scope.character)
    )
    is_covered = behind == (scope.opponent,) and names_opponent(numbers)
    handed = tuple(each for each in scope.handed_by if each != scope.character and is_hidden(each))
    verdict = {"outcome": outcome.name, "success": outcome.success, "critical": outcome.critical} if outcome else {}
    return TestRolled.load(
        about
        | verdict
        | {
            "stat": scope.inputs.get("stat") or None,
            "value": scope.get("stat") if "stat" in scope.inputs else None,
            "modifier": scope.inputs.get("modifier") or None,
            "difficulty": scope.inputs.get("difficulty"),
            "numbers": numbers or None,
            "faces": faces,
            "kept": tuple(kept) or None,
            "total": total,
            "own_total": (is_one_sided and names_opponent(numbers) and not behind) or None,
            "veiled_by": (() if is_covered else behind) or (handed if "modifier" in scope.handed else ()) or None,
            "summed": total is not None and faces != (total,),
        }
    )
