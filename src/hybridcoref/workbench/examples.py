"""Runs the examples that rules carry. Each tests its own rule, apart from all others."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from hybridcoref.analysis.brackets import parse_brackets
from hybridcoref.analysis.parse import Parse
from hybridcoref.analysis.parsing import parse_documents
from hybridcoref.analysis.pipeline import load_pipeline
from hybridcoref.document import Document, Mention, Span
from hybridcoref.language.engine.frame import Frame
from hybridcoref.language.expression import MENTION, WORD
from hybridcoref.language.program import Example, Program, Rule
from hybridcoref.language.values import Column, shown
from hybridcoref.resolution.case import Case
from hybridcoref.resolution.hard_rules import link_choices
from hybridcoref.resolution.markables import given_markables
from hybridcoref.workbench.finding import Finder
from hybridcoref.workbench.tracing import Tracer, Value

Parser = Callable[[str], Parse]
_TREE = re.compile(r"\s*\[?\(\s*\(?\s*[A-Z][A-Z0-9$-]*\s*\[?\(")


@dataclass(frozen=True)
class Outcome:
    rule: Rule
    example: Example
    fault: str | None = None
    case: Case | None = None
    frame: Frame | None = None  # one row: the marked word, mention or pair

    def values(self, depth: int) -> list[Value]:
        if self.case is None or self.frame is None or not self.frame.size:
            return []
        return Tracer(self.case.program.names, depth).values(self.rule, self.frame)


class _BadExample(ValueError):
    pass


def example_parser(pipeline: str) -> Parser:
    """It loads the pipeline when first called, since examples that are all trees need none."""
    nlp = cache(partial(load_pipeline, pipeline))
    return lambda text: next(parse_documents(nlp(), [Document(text)]))[1]


def run_example(program: Program, rule: Rule, example: Example, parser: Parser) -> Outcome:
    try:
        parse, spans = _parsed(example.text, parser)
        case = Case(program, Document(parse.text), parse)
        finder = Finder(case)
        if rule.expression.reads_chain:
            case.tables.first_chains = np.array(case.chains.owners, np.intp)
        wanted = 1 if rule.kind in ("markable", "skip") or MENTION in rule.expression.free else 2
        if len(spans) != wanted:
            count = "one mention" if wanted == 1 else "two mentions"
            raise _BadExample(f"mark {count} with square brackets, not {len(spans)}")
        if rule.kind == "markable":
            kinds = [case.tables.markables.kinds[n] for n in finder.markables_at(spans[0])]
            heads = given_markables(parse, [Mention(*spans[0], "")])[0].heads
            fault = _fault(example, rule.name in kinds, None)
            return Outcome(rule, example, fault, case, case.engine.over(WORD, heads))
        numbers = [np.array([n]) for n in sorted(_markable_at(finder, span) for span in spans)]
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


def _markable_at(finder: Finder, span: Span) -> int:
    if found := finder.markables_at(span):
        return found[0]
    near = ", ".join(f"[{mention.text}]" for mention in finder.overlapping(span))
    there = f"the markables there are {near}" if near else "there is none at those words"
    raise _BadExample(f"[{finder.text[slice(*span)]}] is not a markable; {there}")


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
