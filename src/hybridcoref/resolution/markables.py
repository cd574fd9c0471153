"""Which stretches of a text may corefer: those that the rules find, or those that are given."""

from collections.abc import Sequence

import numpy as np

from hybridcoref.analysis.parse import Parse
from hybridcoref.document import Mention
from hybridcoref.language.engine.frame import Engine
from hybridcoref.language.expression import WORD
from hybridcoref.language.program import Rule
from hybridcoref.language.tables import Markables
from hybridcoref.language.values import Column, distinct


def find_markables(engine: Engine, rules: Sequence[Rule]) -> Markables:
    words = np.arange(len(engine.tables.parse))
    found, kinds = [np.zeros((3, 0), np.intp)], []
    for rule in rules:
        heads = engine.over(WORD, words).where(rule.expression)
        first, last = (engine.over(WORD, heads)[end] for end in rule.extent or (WORD, WORD))
        whole = (first >= 0) & (first <= heads) & (heads <= last)
        found.append(np.stack((heads, first, last))[:, whole])
        kinds += [rule.name] * np.count_nonzero(whole)
    heads, first, last = np.concatenate(found, axis=1)
    return _in_order(heads, first, last, kinds)[0]


def given_markables(parse: Parse, mentions: Sequence[Mention]) -> tuple[Markables, list[Mention]]:
    """One markable for each distinct run of words, with the mention that it stands for."""
    firsts = parse.ends.searchsorted([mention.start for mention in mentions], "right")
    lasts = parse.starts.searchsorted([mention.end for mention in mentions]) - 1
    rows = (firsts <= lasts).nonzero()[0]
    heads = np.array([_head(parse, int(firsts[row]), int(lasts[row])) for row in rows], np.intp)
    markables, kept = _in_order(heads, firsts[rows], lasts[rows], ["given"] * len(rows))
    return markables, [mentions[row] for row in rows[kept]]


def _head(parse: Parse, first: int, last: int) -> int:
    """The last word that depends on none of the others and is no punctuation, if there is one."""
    tops = [word for word in range(first, last + 1) if not first <= parse.heads[word] <= last]
    return max(tops, key=lambda word: (parse.relations[word] not in ("punct", "case"), word))


def _in_order(
    heads: Column, firsts: Column, lasts: Column, kinds: list[str]
) -> tuple[Markables, Column]:
    """Of several with one span, the first is kept."""
    kept = distinct((firsts << 32) - lasts)[0]
    return Markables(heads[kept], firsts[kept], lasts[kept], [kinds[row] for row in kept]), kept
