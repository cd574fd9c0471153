"""Rules that might mend the mistakes in some resolved texts."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from hybridcoref.language.diagnostics import Source
from hybridcoref.language.engine.costs import slow_rules
from hybridcoref.language.lowering import Lowering
from hybridcoref.language.program import Program, Rule
from hybridcoref.language.sources import Statement
from hybridcoref.language.statements import StatementCompiler
from hybridcoref.language.syntax import keywords, parse_statements
from hybridcoref.language.values import TRUE
from hybridcoref.workbench.atoms import DISTANCES, PAIR, SINGLE, Atom, Vocabulary, near
from hybridcoref.workbench.mining import Problem
from hybridcoref.workbench.remedies import Evidence, Remedy, Rows
from hybridcoref.workbench.trial import Trial

TRIED = 3  # conditions for each kind of rule
_FILLERS = {*PAIR, *SINGLE, "is", "m", "lower", "text", "head"}


class Proposer:
    def __init__(self, trials: Sequence[Trial]) -> None:
        self.program = trials[0].resolver.program
        self.evidence = [Evidence(trial) for trial in trials]
        self.vocabulary = Vocabulary(self.program)
        self.taken = {rule.name for rule in self.program.rules}

    def rules(self, remedy: Remedy) -> Iterator[Rule]:
        rows = [remedy.rows(evidence) for evidence in self.evidence]
        errors = [r.frame.part((r.gains > 0).nonzero()[0], frozenset(r.frame)) for r in rows]
        atoms = self.vocabulary.atoms(remedy.roles, errors)
        for found in _problem(rows, atoms).best(TRIED):
            conditions = sorted((atoms[number].text for number in found), key=_reading_order)
            for opening in remedy.openings:
                opening = opening.format(self._name(conditions))
                # One that would be slow on a book is kept to the last few sentences.
                for extra in ([], [near(DISTANCES[-1])]):
                    text = f"{opening}\n    when " + "\n        and ".join(conditions + extra)
                    if not any(slow_rules([rule := compiled(text, self.program)])):
                        yield rule
                        break

    def _name(self, conditions: list[str]) -> str:
        words = re.findall(r"[a-z]+", " ".join(conditions).lower())
        own = [word for word in dict.fromkeys(words) if word not in _FILLERS | keywords()]
        stem = "_".join(["mined", *own[:4]])
        names = (stem + f"_{number}" * (number > 1) for number in range(1, len(self.taken) + 2))
        return next(name for name in names if name not in self.taken)


def compiled(text: str, program: Program) -> Rule:
    """One rule, as if it stood in a file that is added after the program's."""
    source = Source(Path("<suggestion>"), text, program.layer + 1)
    (tree,) = parse_statements(source, [])
    return next(StatementCompiler(Statement(tree, source), Lowering(program.names)).rules())


def _reading_order(condition: str) -> tuple[bool, bool, str]:
    return "antecedent" in condition, "anaphor" in condition, condition


def _problem(texts: list[Rows], atoms: list[Atom]) -> Problem:
    """Each text's rows are padded to whole bytes, with rows that no atom matches."""
    holds, gains, groups, offset = [], [], [], 0
    for frame, own_gains, own_groups in texts:
        bits = np.zeros((len(atoms), (frame.size + 7) // 8), np.uint8)
        for row, atom in zip(bits, atoms if frame.size else (), strict=False):
            row[:] = np.packbits(frame[atom.expression] == TRUE)
        frame.clear()
        holds.append(bits)
        gains.append(np.pad(own_gains, (0, -frame.size % 8)))
        groups.append(np.pad(own_groups, (0, -frame.size % 8)) + offset)
        offset += int(own_groups.max(initial=0)) + 1
    discounts = np.array([atom.discount for atom in atoms])
    return Problem(np.hstack(holds), discounts, np.hstack(gains), np.hstack(groups))
