"""The links that an edit of the rules wins and loses."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hybridcoref.document import Document, Mention
from hybridcoref.evaluation import DocumentCounts
from hybridcoref.wording import counted
from hybridcoref.workbench.excerpts import Excerpt, excerpt
from hybridcoref.workbench.layout import Lines, heading, line, more, p_text
from hybridcoref.workbench.trial import Trial, measure_name, report_of

LEVEL = 0.05
# By whether the link was added, and whether the key has it.
TITLES = {
    (True, True): "Won: right links added",
    (False, False): "Won: wrong links removed",
    (True, False): "Lost: wrong links added",
    (False, True): "Lost: right links removed",
    (True, None): "Links added",
    (False, None): "Links removed",
}


@dataclass(frozen=True)
class Change:
    """A link whose two mentions share a chain on only one side of the edit."""

    document: str
    antecedent: Mention
    anaphor: Mention
    context: Excerpt
    reason: str
    added: bool
    won: bool | None  # None where no key can tell

    @property
    def title(self) -> str:
        return TITLES[self.added, None if self.won is None else self.won == self.added]


@dataclass(frozen=True)
class Shift:
    """A change of score, with its paired test over documents."""

    measure: str
    before: float
    after: float
    difference: float
    interval: tuple[float, float]
    p_value: float
    significant: bool

    @classmethod
    def between(
        cls, before: Iterable[DocumentCounts], after: Iterable[DocumentCounts], measure: str
    ) -> Shift:
        old, new = report_of(before), report_of(after)
        test = new.compare(old)
        return cls(measure, old.conll, new.conll, *test, bool(test.p_value < LEVEL))

    def __str__(self) -> str:
        scores = f"{self.measure} {self.before:.2f} → {self.after:.2f} ({self.difference:+.2f})"
        verdict = "significant" if self.significant else "not significant"
        interval = "95% interval {:+.2f} to {:+.2f}".format(*self.interval)
        return f"{scores}, {verdict}: {p_text(self.p_value)}, {interval}"


@dataclass(frozen=True)
class Diff:
    documents: int
    won: int | None
    lost: int | None
    score: Shift | None
    changes: list[Change]

    @property
    def summary(self) -> str:
        where = f"in {counted(self.documents, 'document')}"
        if not self.changes:
            return f"No link changed {where}."
        if self.won is not None:
            return f"{counted(self.won, 'link')} won and {self.lost} lost {where}."
        added = sum(change.added for change in self.changes)
        return f"{counted(added, 'link')} added and {len(self.changes) - added} removed {where}."

    def groups(self) -> list[tuple[str, list[Change]]]:
        groups = ((t, [c for c in self.changes if c.title == t]) for t in TITLES.values())
        return [(title, changes) for title, changes in groups if changes]

    def lines(self, limit: int) -> Lines:
        for title, changes in self.groups():
            colour = {True: "green", False: "red", None: ""}[changes[0].won]
            yield heading(f"{title} ({len(changes):,})", colour)
            for change in changes[:limit]:
                yield line(change.context, indent=2)
                was = "by" if change.added else "was by"
                yield line((f"{change.document}, {was} {change.reason}", "dim"), indent=4)
            yield from more(len(changes) - limit, "--limit")
            yield line()
        yield heading(self.summary)
        if self.score:
            yield line(str(self.score))


def compare(trials: Iterable[tuple[Trial, Trial]], with_key: bool) -> Diff:
    """Each text before and after the edit."""
    changes, old, new, documents, measure = list[Change](), [], [], 0, ""
    for before, after in trials:
        documents, measure = documents + 1, measure_name(before.document)
        changes += _unshared(after, before.response, True, with_key)
        changes += _unshared(before, after.response, False, with_key)
        if with_key:
            old.append(before.counts)
            new.append(after.counts)
    if not with_key:
        return Diff(documents, None, None, None, changes)
    won, lost = (sum(change.won is wanted for change in changes) for wanted in (True, False))
    return Diff(documents, won, lost, Shift.between(old, new, measure), changes)


def _unshared(trial: Trial, other: Document, added: bool, with_key: bool) -> Iterator[Change]:
    chains = {(m.start, m.end): n for n, chain in enumerate(other.chains) for m in chain.mentions}
    for row, both in enumerate(trial.links.rows()):
        anaphor, antecedent = map(trial.case.mention, both)
        if chains.get((anaphor.start, anaphor.end), -1) != chains.get(
            (antecedent.start, antecedent.end), -2
        ):
            link, won = trial.links.select(slice(row, row + 1)), None
            if with_key and trial.gold.knows(link)[0]:
                won = bool(trial.gold.corefer(link)[0]) == added
            context = excerpt(other.text, antecedent, anaphor)
            yield Change(other.id, antecedent, anaphor, context, trial.reason(*both), added, won)
