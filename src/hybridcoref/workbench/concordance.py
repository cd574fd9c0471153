"""The mentions or pairs that match an expression, in context."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from rich.cells import cell_len

from hybridcoref.document import Mention
from hybridcoref.errors import InputError
from hybridcoref.language import types
from hybridcoref.language.compiler import compile_expression
from hybridcoref.language.engine.pairs import Search
from hybridcoref.language.expression import MENTION, Expression
from hybridcoref.language.program import Program
from hybridcoref.language.values import Column
from hybridcoref.wording import counted, printable
from hybridcoref.workbench.excerpts import Excerpt, excerpt
from hybridcoref.workbench.layout import Lines, heading, line, more, share
from hybridcoref.workbench.trial import Trial

CONTEXT = 30
_MARKS = {True: ("yes", "green"), False: ("no", "red"), None: ("?", "dim")}


@dataclass(frozen=True)
class Hit:
    document: str
    mentions: list[Mention]
    context: Excerpt
    linked: bool  # by the resolver: the two with each other, or the one with any other
    linked_in_key: bool | None


@dataclass
class Concordance:
    unit: str
    matches: list[Hit]  # the first ones
    count: int = 0
    documents: int = 0
    linked: int = 0
    linked_in_key: int | None = None

    def lines(self) -> Lines:
        keyed, document = self.linked_in_key is not None, None
        if self.matches:
            yield line((f"  ours{'  key' * keyed}", "dim"))
        for hit in self.matches:
            if hit.document != document:
                yield line((document := hit.document, "bold"))
            marks = [_MARKS[hit.linked], _MARKS[hit.linked_in_key]][: 1 + keyed]
            # Single mentions line up in one column.
            gap = CONTEXT + 2 - cell_len(printable(hit.context.texts[0]))
            cells = [(f"{word:6}", style) for word, style in marks]
            yield line(*cells, " " * gap * (self.unit == "mention"), hit.context, indent=2)
        yield from more(self.count - len(self.matches), "--limit")
        if not self.count:
            yield heading(f"No {self.unit} matches.")
            return
        yield line()
        yield heading(f"{counted(self.count, self.unit)} in {counted(self.documents, 'document')}.")
        for who, count in (("The resolver", self.linked), ("The key", self.linked_in_key)):
            if count is not None:
                yield line(f"{who} links {count:,} of them ({share(count, self.count)}).")


def condition(text: str, program: Program) -> Expression:
    found = compile_expression(text, program, types.TRUTH)
    if MENTION in found.free and len(found.free) > 1:
        raise InputError("The expression must read either mention, or anaphor and antecedent")
    return found


def concordance(
    trials: Iterable[Trial], wanted: Expression, with_key: bool, limit: int
) -> Concordance:
    found = Concordance("mention" if wanted.free <= {MENTION} else "pair", [])
    found.linked_in_key = 0 if with_key else None
    for trial in trials:
        before = found.count
        for markables, linked, in_key, judged in _matches(trial, wanted):
            found.count += len(linked)
            found.linked += int(linked.sum())
            if found.linked_in_key is not None:
                found.linked_in_key += int(in_key.sum())
            for row in range(min(len(linked), limit - len(found.matches))):
                mentions = [trial.case.mention(column[row]) for column in markables]
                context = excerpt(trial.document.text, *mentions, context=CONTEXT)
                verdict = bool(in_key[row]) if with_key and judged[row] else None
                hit = Hit(trial.document.id, mentions, context, bool(linked[row]), verdict)
                found.matches.append(hit)
        found.documents += found.count > before
    return found


def _matches(
    trial: Trial, wanted: Expression
) -> Iterator[tuple[list[Column], Column, Column, Column]]:
    """Blocks of markables, with the resolver's answer, the key's, and whether the key has one."""
    case, everyone = trial.case, np.arange(trial.case.size)
    if wanted.reads_chain:
        trial.allow_chain_reading()
    if wanted.free <= {MENTION}:
        rows = case.mentions.where(wanted)
        yield [rows], np.isin(rows, trial.links), trial.corefers[rows], trial.judged[rows]
        return
    for pairs in Search(case.engine, wanted, everyone, everyone).blocks():
        gold = trial.gold
        yield [*pairs][::-1], trial.together(pairs), gold.corefer(pairs), gold.knows(pairs)
