"""Mines half of a corpus for rules, and keeps those that also help on the other half."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from rich.text import Text

from hybridcoref.document import Mention
from hybridcoref.language.program import Example, Rule
from hybridcoref.wording import counted
from hybridcoref.workbench.changes import Change, Shift, compare
from hybridcoref.workbench.examples import Parser, run_example
from hybridcoref.workbench.excerpts import excerpt
from hybridcoref.workbench.layout import Lines, line
from hybridcoref.workbench.proposals import Proposer
from hybridcoref.workbench.remedies import remedies
from hybridcoref.workbench.tracing import quoted
from hybridcoref.workbench.trial import Trial, report_of, with_rules

LEAST_GAIN = 0.05  # in score, on each half
EXAMPLES, EXAMPLES_TRIED, LONGEST_EXAMPLE = 2, 12, 200
Progress = Callable[[Sequence[Any], str], Iterable[Any]]


@dataclass(frozen=True)
class Suggestion:
    rule: str  # its text, with examples that pass
    mined_gain: float
    score: Shift  # this and the rest are of the documents that were not mined
    won: int | None
    lost: int | None
    changes: list[Change]


@dataclass(frozen=True)
class Suggestions:
    mined: int
    checked: int
    tried: int
    suggestions: list[Suggestion]

    def lines(self) -> Lines:
        """A rule file."""
        halves = f"Mined {counted(self.mined, 'document')}, and checked on {self.checked} more"
        yield _comment(f"{halves}. {counted(self.tried, 'rule')} tried.")
        if not self.suggestions:
            yield line("# No rule helps on both halves, so none is suggested.")
        for found in self.suggestions:
            yield line()
            yield _comment(
                f"Where not mined: {counted(found.won or 0, 'link')} won, {found.lost} lost."
            )
            yield _comment(str(found.score))
            for change in found.changes:
                yield _comment(f"{'Adds' if change.added else 'Removes'}: {change.context}")
            opening, *rest = found.rule.split("\n")
            yield line((opening, "bold magenta"))
            yield from map(line, rest)


def _comment(text: str) -> Text:
    return line((f"# {text}", "dim"))


def suggest(trials: Sequence[Trial], parser: Parser, most: int, progress: Progress) -> Suggestions:
    """Each suggestion is measured on top of those before it."""
    mined, checked = trials[::2], trials[1::2]
    proposer, found, names = Proposer(mined), list[Suggestion](), set[str]()
    rules = [r for remedy in progress(list(remedies()), "Mining") for r in proposer.rules(remedy)]
    gains = {rule: _gain(mined, _under(mined, rule)) for rule in progress(rules, "Trying")}
    hopeful = sorted((r for r in rules if gains[r] >= LEAST_GAIN), key=lambda r: -gains[r])
    for rule in progress(hopeful, "Checking"):
        if len(found) == most or rule.name in names:
            continue
        diff = compare(zip(checked, new_checked := _under(checked, rule), strict=True), True)
        won = [change for change in diff.changes if change.won]
        if not diff.score or diff.score.difference < LEAST_GAIN or len(won) <= (diff.lost or 0):
            continue
        if (gain := _gain(mined, new_mined := _under(mined, rule))) >= LEAST_GAIN:
            examples = _examples(rule, won, new_checked, parser)
            text = rule.statement.source.text + "".join(f"\n    matches {e}" for e in examples)
            found.append(Suggestion(text, gain, diff.score, diff.won, diff.lost, won[:EXAMPLES]))
            mined, checked, names = new_mined, new_checked, names | {rule.name}
    return Suggestions(len(mined), len(checked), len(rules), found)


def _under(trials: Sequence[Trial], rule: Rule) -> list[Trial]:
    resolver = with_rules(trials[0].resolver, [*trials[0].resolver.program.rules, rule])
    return [trial.under(resolver).compacted() for trial in trials]


def _gain(before: Sequence[Trial], after: Sequence[Trial]) -> float:
    old, new = (report_of(trial.counts for trial in trials).conll for trials in (before, after))
    return new - old


def _examples(rule: Rule, won: list[Change], trials: list[Trial], parser: Parser) -> Iterator[str]:
    """Passages that the rule mends, and still matches when they are parsed alone."""
    by_id, program = {trial.document.id: trial for trial in trials}, trials[0].resolver.program
    marked = (
        _passage(by_id[change.document], mentions)
        for change in won
        for both in [(change.antecedent, change.anaphor)]
        for mentions in ([both[:1], both[1:]] if rule.kind == "skip" else [both])
    )
    texts = sorted(
        {t for t in marked if t and len(t) <= LONGEST_EXAMPLE}, key=lambda t: (len(t), t)
    )
    examples = (Example("matches", text, rule.place) for text in texts[:EXAMPLES_TRIED])
    passing = (e for e in examples if not run_example(program, rule, e, parser).fault)
    return (quoted(example.text) for example in islice(passing, EXAMPLES))


def _passage(trial: Trial, mentions: Sequence[Mention]) -> str | None:
    """The sentences that hold the mentions, which are in brackets."""
    parse = trial.case.tables.parse
    words = parse.starts.searchsorted([mentions[0].start, mentions[-1].end - 1], "right") - 1
    first, last = parse.sentences.searchsorted(parse.sentences[words] + [0, 1])
    start, end = int(parse.starts[first]), int(parse.ends[last - 1])
    text = parse.text[start:end]
    moved = (Mention(m.start - start, m.end - start, m.text) for m in mentions)
    passage = str(excerpt(text, *moved, context=len(text)))
    return passage if passage.isprintable() and not {"[", "]"} & set(text) else None
