"""Runs the examples that rules carry. Each tests its own rule, apart from all others."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hybridcoref.analysis.brackets import parse_brackets
from hybridcoref.analysis.parse import Parse
from hybridcoref.document import Document, Span
from hybridcoref.language.engine.frame import Frame, shown
from hybridcoref.language.expression import MENTION
from hybridcoref.language.program import Example, Program, Rule
from hybridcoref.language.values import Column
from hybridcoref.resolution.case import Case
from hybridcoref.resolution.hard_rules import link_choices

Parser = Callable[[str], Parse]
_TREE = re.compile(r"\s*\[?\(\s*\(?\s*[A-Z][A-Z0-9$-]*\s*\[?\(")


@dataclass(frozen=True)
class Outcome:
    rule: Rule
    example: Example
    fault: str | None = None
    case: Case | None = None
    frame: Frame | None = None  # one row: the marked mention or pair


class _BadExample(ValueError):
    pass


def run_example(program: Program, rule: Rule, example: Example, parser: Parser) -> Outcome:
    try:
        parse, spans = _parsed(example.text, parser)
        case = Case(program, Document(parse.text), parse)
        if rule.expression.reads_chain:
            case.tables.first_chains = np.array(case.chains.owners, np.intp)
        wanted = 1 if rule.kind in ("markable", "skip") or MENTION in rule.expression.free else 2
        if len(spans) != wanted:
            count = "one mention" if wanted == 1 else "two mentions"
            raise _BadExample(f"mark {count} with square brackets, not {len(spans)}")
        if rule.kind == "markable":
            kinds = [case.tables.markables.kinds[n] for n in _markables_at(case, spans[0])]
            return Outcome(rule, example, _fault(example, rule.name in kinds, None), case)
        numbers = [np.array([n]) for n in sorted(_markable_at(case, span) for span in spans)]
    except ValueError as error:
        return Outcome(rule, example, str(error))
    frame = (
        case.engine.over(MENTION, *numbers) if wanted == 1 else case.engine.pairs(*numbers[::-1])
    )
    (value,) = frame.decoded(rule.expression)
    if rule.ranking and value:
        value = _is_best(case, rule, *numbers)
    expected = frame.decoded(example.value)[0] if example.value else None
    return Outcome(rule, example, _fault(example, value, expected), case, frame)


def _parsed(source: str, parser: Parser) -> tuple[Parse, list[Span]]:
    if _TREE.match(source):
        return parse_brackets(source)
    text, starts, spans = "", [], []
    for piece in re.split(r"([\[\]])", source):
        if piece == "[":
            starts.append(len(text))
        elif piece != "]":
            text += piece
        elif starts:
            spans.append((starts.pop(), len(text)))
        else:
            raise _BadExample("a ] has no [ before it")
    if starts:
        raise _BadExample("a [ is not closed")
    return parser(text), spans


def _markables_at(case: Case, span: Span) -> list[int]:
    """Those whose text is the span, or else those whose name is."""
    starting = [n for n in range(case.size) if case.mention(n).start == span[0]]
    words, hook = " ".join(case.document.text[slice(*span)].split()), case.program.hooks.get("name")
    names = case.mentions.decoded(hook) if hook else [None] * case.size
    exact = [n for n in starting if case.mention(n).end == span[1]]
    return exact or [n for n in starting if names[n] == words]


def _markable_at(case: Case, span: Span) -> int:
    if found := _markables_at(case, span):
        return found[0]
    mentions = map(case.mention, range(case.size))
    near = ", ".join(f"[{m.text}]" for m in mentions if m.start < span[1] and span[0] < m.end)
    there = f"the markables there are {near}" if near else "there is none at those words"
    raise _BadExample(f"[{case.document.text[slice(*span)]}] is not a markable; {there}")


def _is_best(case: Case, rule: Rule, antecedent: Column, anaphor: Column) -> bool:
    everyone = np.arange(case.size)
    choices = link_choices(rule, case.engine, everyone, settled=everyone != anaphor)
    return bool(next((p.antecedents[0] for p in choices if p.size), None) == antecedent[0])


def _fault(example: Example, value: object, expected: object) -> str | None:
    if example.kind == "gives":
        numbers = isinstance(value, float) and isinstance(expected, float)
        agrees = np.isclose(value, expected, atol=0.005) if numbers else value == expected  # type: ignore[call-overload]
        return None if agrees else f"it should give {shown(expected)}, but gives {shown(value)}"
    if bool(value) == (example.kind == "matches"):
        return None
    return f"it should {'not ' * (example.kind == 'spares')}match, but is {shown(value)}"
