"""All that an editor shows of a draft: its sentences, the names that it may use, its fault, and a trial."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from greffier_domain.notation import Notation, Span, key_of, read
from greffier_domain.refusals import Refused
from greffier_domain.rules import INPUTS, Odds
from greffier_domain.text import Language
from greffier_domain.values import Json, Value, give_way
from greffier_games.custom.authoring import phrases
from greffier_games.custom.authoring.checking import check
from greffier_games.custom.authoring.checking_parts import OTHER, SAMPLE
from greffier_games.custom.authoring.sentences import Teller, parts_of
from greffier_games.custom.authoring.trial import Trial
from greffier_games.custom.authoring.vocabulary import Vocabulary
from greffier_games.custom.play.attempt import Attempt, Terms
from greffier_games.custom.play.bounds import spanned
from greffier_games.custom.play.inputs import default_of, field_of, left_open, options_of
from greffier_games.custom.play.odds import odds_of
from greffier_games.custom.play.scope import Scope
from greffier_games.custom.rules.definition import Action, Effect, Game, Option, Outcome
from greffier_games.custom.rules.names import BEFORE_THE_ROLL, TOTAL, keys_in, spelling
from greffier_games.custom.rules.rule import NO_OUTCOME, amount_of
from greffier_games.custom.rules.rulebook import Rulebook, rulebook_of
from greffier_games.custom.sheets.sheet import NO_RULES, Rules
from greffier_games.custom.words import WORDS

_TOTALS = (-(10**6), -100, *range(-10, 111), 150, 250, 500, 1000, 10**6)
_USUAL_NUMBERS = ((3, 2), (60, -17))


class Question(Value):
    game: Json | None = None
    trial: Trial | None = None


def explain(rules: Rules, request: Json, language: Language) -> Json:
    """The `odds` of its trial are left for the caller to put in words."""
    asked = Question.parse(request)
    try:
        game = rules.game if asked.game is None else Game.parse(asked.game)
    except Refused as refused:
        return {"fault": _fault(refused, language)}
    if game is None:
        raise NO_RULES()
    book = rulebook_of(game)
    view = _read_back(book, language) | {"cautions": list(_cautions(game, language))}
    try:
        if asked.game is not None:
            check(game)
    except Refused as refused:
        return view | {"fault": _fault(refused, language)}
    return view | {"trial": _tried(book, asked.trial, language)} if asked.trial else view


def _fault(refused: Refused, language: Language) -> Json:
    field, refused.field = refused.field, None
    detail = refused.detail(language)
    return {"field": field or "", "code": refused.code, "detail": detail[:1].upper() + detail[1:]}


def _read_back(book: Rulebook, language: Language) -> Json:
    game, of_sheets = book.game, Vocabulary(book, language)
    view: Json = {"sentences": {}, "names": {"sheet": of_sheets.offered()}, "places": {}, "inputs": {}, "outcomes": {}}
    for field in ("kinds", "stats", "gauges", "lists", "conditions", "tests", "triggers"):
        for rank, part in enumerate(getattr(game, field) or ()):
            path, names = f"{field}.{rank}", of_sheets
            with suppress(Refused):
                if field in ("tests", "triggers"):
                    rule = book.rule(part.name) if field == "tests" else book.trigger(part.name)
                    names = Vocabulary(book, language, rule)
                    view["places"][path] = names.places()
                    view["inputs"][path] = [_input(spec.name, spec.type, spec.options) for spec in rule.inputs.values()]
                    view["outcomes"][path] = list(dict.fromkeys(each.name for each in rule.outcomes))
                elif field == "lists":
                    names = Vocabulary(book, language, listing=part)
            if names is not of_sheets:
                view["names"][path] = names.offered()
            view["sentences"] |= Teller(book, names, language).all_of(part, path)
    return view


def _input(name: str, type: str | None, options: tuple[Option, ...] | None) -> Json:
    return {"name": name, "type": type or "number"} | ({"options": [each.name for each in options]} if options else {})


def _cautions(game: Game, language: Language) -> Iterator[Json]:
    for rank, action in enumerate(game.tests):
        with_dice = [each for each in action.outcomes if each.when and read(each.when).has_dice]
        for path, part in parts_of(action, f"tests.{rank}"):
            if isinstance(part, Outcome) and len(with_dice) > 1 and part in with_dice:
                yield {"field": f"{path}.when", "text": phrases.ROLLED_FOR_EACH_OUTCOME[language]}
            elif isinstance(part, Effect) and _may_go_both_ways(read(part.change or 0)):
                yield {"field": f"{path}.change", "text": phrases.MAY_GO_BOTH_WAYS[language]}
        for place, outcome in enumerate(action.outcomes):
            if first := next((each for each in action.outcomes[:place] if _covers(each.when, outcome.when)), None):
                text = phrases.NEVER_REACHED.fill(language, {"name": outcome.name, "first": first.name})
                yield {"field": f"tests.{rank}.outcomes.{place}.when", "text": text}


def _covers(earlier: str | None, later: str | None) -> bool:
    """Whether the first holds whenever the second does. It tries the usual totals, with the rest at a few values."""
    with suppress(Refused):
        first, second = read(earlier or 0), read(later or 0)
        keys = keys_in([later])
        if not (first.has_dice or second.has_dice) and TOTAL in keys and keys == keys_in([earlier]):
            give_way()
            others = sorted(keys - {TOTAL})
            sheets = [{key: base + step * rank for rank, key in enumerate(others)} for base, step in _USUAL_NUMBERS]
            cases = [each | {TOTAL: total} for each in sheets[: None if others else 1] for total in _TOTALS]
            held = [case for case in cases if second.value(case)]
            return bool(held) and all(map(first.value, held))
    return False


def _may_go_both_ways(change: Notation) -> bool:
    """With the numbers of a usual sheet."""
    with suppress(Refused):
        low, high = change.span({each.key: Span(1, 20) for each in change.references})
        return change.has_dice and low < 0 < high
    return False


def _tried(book: Rulebook, trial: Trial, language: Language) -> Json:
    view: Json = {"asks": [], "ranges": []}
    try:
        cast = trial.cast(book)
        view["sheet"] = cast.sheets[SAMPLE].dump()
        if trial.terms:
            terms, view["asks"] = _completed(trial.terms, Scope(cast, trial.terms.rule_in(cast), SAMPLE), language)
            attempt = Attempt.of(cast, terms, SAMPLE, [OTHER])
            view["ranges"] = list(_ranges(attempt, language))
            view |= {"odds": odds} if isinstance(odds := odds_of(attempt), Odds) else {}
    except Refused as refused:
        view["fault"] = _fault(refused, language)
    return view


def _completed(terms: Terms, scope: Scope, language: Language) -> tuple[Terms, list[Json]]:
    """With a first value for whatever is left out, or is no longer on offer. And the fields that ask for them."""

    def ask(name: str, label: str, type: str | None, value: object, options: list[str] | None) -> Json:
        if options is not None:
            value = spelling(options, str(value)) or next(iter(options), None)
        listed = {} if options is None else {"options": [{"value": each, "label": each} for each in options]}
        return {"name": name, "label": label, "type": type or "number", "value": value} | listed

    asks = [ask("item", scope.listing.name, "choice", terms.item, scope.suitable_items())] if scope.listing else []
    sent = {key_of(name): value for name, value in (terms.inputs or {}).items()}
    sent |= {name: value for name in BEFORE_THE_ROLL if (value := getattr(terms, name)) is not None}
    for key, spec in left_open(scope.rule):
        if spec.type != "clock":
            label = WORDS[key][language] if key in BEFORE_THE_ROLL else spec.name
            asks.append(
                ask(field_of(spec), label, spec.type, sent.get(key, default_of(spec) or 0), options_of(spec, scope))
            )
            asks[-1]["value"] = bool(asks[-1]["value"]) if spec.type == "flag" else asks[-1]["value"]
    values = {each["name"]: each["value"] for each in asks if each["value"] is not None}
    inputs = {name.partition(".")[2]: value for name, value in values.items() if name.startswith(f"{INPUTS}.")}
    return terms.but(inputs=inputs, **{name: values.get(name) for name in ("item", *BEFORE_THE_ROLL)}), asks


def _ranges(attempt: Attempt, language: Language) -> Iterator[Json]:
    scope, rule = attempt.scope, attempt.rule
    teller = Teller(scope.book, Vocabulary(scope.book, language, rule), language)
    scope.rolled = dict.fromkeys(attempt.spans, 0)
    for action in rule.chain:
        for path, effect, outcomes in _effects_of(
            action, f"tests.{scope.book.game.tests.index(action)}", rule.outcomes
        ):
            spans = []
            for scope.outcome in outcomes:
                with suppress(Refused):
                    notation, known = spanned(scope, attempt.spans, amount_of(effect) or 0)
                    spans.append((notation.span(known), notation.rolls_again and notation.highest(known)))
            if spans:
                low, high = min(span.low for span, _ in spans), max(most or span.high for span, most in spans)
                low, high = (low, high) if effect.lose is None and effect.gain is None else (max(low, 0), max(high, 0))
                values = {"low": low, "high": high if high != low else None, "more": any(most for _, most in spans)}
                amount = phrases.RANGE.fill(language, values).replace("-", "−")
                yield {"field": path, "text": teller.effect(effect, path, amount)}


def _effects_of(
    action: Action, root: str, outcomes: Sequence[Outcome]
) -> Iterator[tuple[str, Effect, Sequence[Outcome]]]:
    """Those that have an amount, each with the outcomes after which it may come."""
    for path, part in parts_of(action, root):
        steps = path.split(".")
        own = [action.outcomes[int(steps[3])]] if steps[2:3] == ["outcomes"] else None
        if isinstance(part, Effect) and amount_of(part) is not None and (not own or action.outcomes is outcomes):
            yield path, part, own or outcomes or [NO_OUTCOME]
