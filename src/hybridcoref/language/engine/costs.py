"""Warns of rules whose time would grow with the square of a text's length."""

from collections.abc import Iterable, Iterator

from hybridcoref.language.diagnostics import Diagnostic
from hybridcoref.language.engine.classes import readings, singles_out
from hybridcoref.language.engine.planning import Plan, pair_plans, plan
from hybridcoref.language.expression import ALWAYS, ANTECEDENT, Expression, walk
from hybridcoref.language.program import Rule

_POSITIONS = ("index", "sentence", "paragraph")
_ADVICE = (
    "so it will be slow on a book. Add an equality, or a limit such as "
    "anaphor.sentence - antecedent.sentence <= 5"
)


def slow_rules(rules: Iterable[Rule]) -> Iterator[Diagnostic]:
    seen: set[Expression] = set()
    for rule in rules:
        if _tries_every_pair(rule):
            yield Diagnostic(
                rule.place, f"{rule} may try every pair of mentions, {_ADVICE}", "warning"
            )
        parts = set(walk([rule.expression, *rule.extent])) - seen
        seen |= parts
        if any(map(_scans_the_text, parts)):
            cause = "goes through the whole text for each mention, so it will be slow on a book"
            advice = "Narrow it after if, with an equality or a limit on distance"
            yield Diagnostic(rule.place, f"{rule} {cause}. {advice}", "warning")


def _tries_every_pair(rule: Rule) -> bool:
    if rule.kind not in ("consider", "forbid", "join", "link"):
        return False
    plans = pair_plans(rule.candidacy)
    if rule.kind in ("forbid", "join"):
        if not _tells_mentions_apart(rule.expression):
            return False
    elif not rule.ranking and (rule.kind == "link" or rule.nearest):
        return any(map(_unindexed, plans))
    return not all(branch.looks_back_little for branch in plans)


def _tells_mentions_apart(condition: Expression) -> bool:
    """Whether a longer text has ever more classes of antecedents."""
    places = (value.name in _POSITIONS for value in readings(condition, ANTECEDENT))
    return singles_out(condition, ANTECEDENT) or any(places)


def _unindexed(search: Plan) -> bool:
    return not search.indexed and search.residual is not ALWAYS


def _spans_the_text(collection: Expression) -> bool:
    if collection.op in ("apply", "for"):
        each, source, *rest = collection.args
        return _spans_the_text(source) and not (
            collection.op == "for" and plan(rest[0], each).indexed
        )
    return collection.op == "call" and collection.value.reach == "text"


def _scans_the_text(part: Expression) -> bool:
    if part.op != "for" or not part.free or not _spans_the_text(part):
        return False
    each, _, condition, item, *order = part.args
    return _unindexed(plan(condition, each)) or bool(order) or not item.free <= {each}
