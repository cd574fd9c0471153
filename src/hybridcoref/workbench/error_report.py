"""A corpus's mistakes, sorted by kind and by stage, with what each group costs."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from hybridcoref.corpora.source import source_of
from hybridcoref.document import Document
from hybridcoref.wording import counted
from hybridcoref.workbench.excerpts import shortened
from hybridcoref.workbench.layout import Lines, heading, line, more, table
from hybridcoref.workbench.mistakes import BOUNDARY, Inspector, Mistake, mended
from hybridcoref.workbench.trial import Trial, measure_name, report_of

COSTLIEST = 8  # groups whose examples a terminal shows


@dataclass(frozen=True)
class Group:
    name: str
    count: int
    cost: float  # what the score would gain if these alone were mended


@dataclass(frozen=True)
class Example:
    mistake: Mistake
    note: str  # the command that explains a link, or the span that the key has


@dataclass(frozen=True)
class Listing(Group):
    examples: list[Example]


@dataclass(frozen=True)
class ErrorReport:
    documents: int
    measure: str
    score: float
    count: int
    by_kind: list[Group]
    by_stage: list[Group]
    groups: list[Listing]  # by both

    @property
    def summary(self) -> str:
        where = f"{counted(self.count, 'mistake')} in {counted(self.documents, 'document')}"
        return f"{where}. {self.measure} {self.score:.2f}."

    def lines(self, limit: int) -> Lines:
        yield heading(self.summary)
        if not self.count:
            return
        yield line(("A cost is what the score would gain if that group alone were mended.", "dim"))
        for title, groups in (("By kind", self.by_kind), ("By stage", self.by_stage)):
            yield line()
            rows = ((g.name, f"{g.count:,}", f"{g.cost:.2f}") for g in groups)
            yield from table((title, "count", "cost"), rows)
        for group in self.groups[:COSTLIEST]:
            yield line()
            yield line((group.name, "bold"), f" ({group.count:,}, cost {group.cost:.2f})")
            for example in group.examples[:limit]:
                yield line(example.mistake.context, indent=2)
                yield line((example.note, "dim"), indent=4)
            yield from more(group.count - limit, "--limit")
        if hidden := self.groups[COSTLIEST:]:
            yield line()
            advice = "Choose among them with --kind and --stage, or see all with --html."
            yield line((f"Not shown: {counted(len(hidden), 'cheaper group')}. {advice}", "dim"))


def error_report(
    trials: Iterable[Trial], wanted: Callable[[Mistake], bool], options: Sequence[str] = ()
) -> ErrorReport:
    """`options` are those that `explain` needs to give the same answers."""
    texts = [
        (t.document, t.response, t.counts, list(filter(wanted, Inspector(t).mistakes())))
        for t in trials
    ]
    score = report_of(counts for _, _, counts, _ in texts).conll

    def grouped(name_of: Callable[[Mistake], str]) -> list[Group]:
        sizes = Counter(name_of(mistake) for *_, mistakes in texts for mistake in mistakes)
        groups = (Group(name, size, cost(name, name_of)) for name, size in sizes.items())
        return sorted(groups, key=lambda group: (-group.cost, group.name))

    def cost(name: str, name_of: Callable[[Mistake], str]) -> float:
        rescored = (
            mended(key, response, own) if (own := [m for m in found if name_of(m) == name]) else old
            for key, response, old, found in texts
        )
        return report_of(rescored).conll - score

    examples, files = defaultdict(list), Counter(_file(key) for key, *_ in texts)
    for key, _, _, mistakes in texts:
        place = [_file(key), *(["--document", key.id] * (files[_file(key)] > 1)), *options]
        for mistake in mistakes:
            examples[_both(mistake)].append(Example(mistake, _note(mistake, place)))
    groups = [
        Listing(g.name, g.count, g.cost, sorted(examples[g.name], key=_extent))
        for g in grouped(_both)
    ]
    size, measure = sum(group.count for group in groups), measure_name(texts[0][0])
    return ErrorReport(len(texts), measure, score, size, grouped(_kind), grouped(_stage), groups)


def _kind(mistake: Mistake) -> str:
    return BOUNDARY if mistake.type == BOUNDARY else f"{mistake.kind}, {mistake.type}"


def _stage(mistake: Mistake) -> str:
    return f"{mistake.type}, {mistake.stage}"


def _both(mistake: Mistake) -> str:
    return f"{_kind(mistake)}, {mistake.stage}"


def _file(key: Document) -> str:
    source = source_of(key)
    return str(source.origin.path) if source else "FILE"


def _note(mistake: Mistake, place: list[str]) -> str:
    if mistake.type == BOUNDARY:
        return f"{mistake.document}: the key has [{shortened(mistake.mentions[1].text, 120)}]"
    path, *options = place
    dashed = any(words.startswith("-") for words in mistake.words)
    words = [*options, "--", path, *mistake.words] if dashed else [path, *mistake.words, *options]
    return " ".join(["hybridcoref explain", *map(_for_the_shell, words)])


def _for_the_shell(words: str) -> str:
    """Double quotes, where they are safe, keep an apostrophe readable."""
    return f'"{words}"' if "'" in words and not set(words) & set('"$`\\!') else shlex.quote(words)


def _extent(example: Example) -> int:
    """The shortest examples are the easiest to judge."""
    first, second = example.mistake.mentions
    return max(first.end, second.end) - min(first.start, second.start)
