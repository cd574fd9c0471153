"""Measure how well links' probabilities are calibrated, and how often the rewrite is right.

    OMP_NUM_THREADS=1 python benchmarks/rewrite.py CORPUS... [--profile NAME]

Texts are resolved raw, and mentions are aligned with the corpus's by span or head.

- A link is right if its two mentions are in one gold chain. The calibration error is the mean gap
  between probability and accuracy over ten equal bins, weighted by their sizes.
- A replacement is right if the pronoun and the mention whose wording it got are in one gold chain.
  One for a pronoun that the corpus links to nothing is wrong.
- Coverage is the share that is replaced of the third-person pronouns, reflexives included, whose
  gold chain has a mention headed by a name or a noun.
"""

import argparse
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from hybridcoref.analysis.parse import Parse
from hybridcoref.analysis.parsing import parse_documents
from hybridcoref.corpora import read_corpus
from hybridcoref.document import Document, Mention
from hybridcoref.evaluation import align
from hybridcoref.profile import Profile
from hybridcoref.resolution.linking import log_odds
from hybridcoref.resolution.markables import given_markables
from hybridcoref.resolution.phrasing import phrasing_of
from hybridcoref.resolver import Resolver, load

THIRD_PERSON = {"he", "him", "his", "himself", "she", "her", "hers", "herself", "it", "its"}
THIRD_PERSON |= {"itself", "they", "them", "their", "theirs", "themselves"}
BINS = 10


@dataclass
class Judged:
    found: Document
    gold_chains: dict[Mention, int]  # of the found mentions that have one
    wanted: set[int]  # where the pronouns start that could be replaced

    def corefer(self, one: Mention, other: Mention) -> bool:
        return self.gold_chains.get(one, -1) == self.gold_chains.get(other, -2)


def judged(key: Document, found: Document, parse: Parse) -> Judged:
    gold = [(mention, n) for n, chain in enumerate(key.chains) for mention in chain.mentions]
    ours = [mention for chain in found.chains for mention in chain.mentions]
    aligned = align([mention for mention, _ in gold], ours)
    wanted = set()
    for chain in key.chains:
        heads = given_markables(parse, chain.mentions)[0].heads
        if any(parse.pos[head] in ("NOUN", "PROPN") for head in heads):
            wanted |= {m.start for m in chain.mentions if m.text.lower() in THIRD_PERSON}
    return Judged(found, {ours[o]: gold[g][1] for o, g in aligned.items()}, wanted)


def calibration_error(scores: np.ndarray, right: np.ndarray) -> float:
    return np.abs(np.bincount(bins_of(scores), scores - right)).sum() / len(scores)


def bins_of(scores: np.ndarray) -> np.ndarray:
    return np.minimum(scores * BINS, BINS - 1).astype(int)


def print_calibration(documents: Sequence[Judged], profile: Profile) -> None:
    rows = [
        (link.score, d.corefer(link.anaphor, link.antecedent), number)
        for number, d in enumerate(documents)
        for chain in d.found.chains
        for link in chain.links
        if link.score is not None
    ]
    scores, right, texts = map(np.array, zip(*rows, strict=True))
    print("probability  links   mean  right")
    for number in np.unique(bins_of(scores)):
        own = bins_of(scores) == number
        edges = f"{number / BINS:.1f} to {(number + 1) / BINS:.1f}"
        print(f"{edges} {own.sum():7}{scores[own].mean():7.3f}{right[own].mean():7.3f}")
    print(f"calibration error: {calibration_error(scores, right):.3f}")
    raw = (log_odds(scores)[:, None] - profile.calibration_shift) / profile.calibration_slope
    fit = LogisticRegression().fit(raw, right)
    folds = {"groups": texts, "cv": LeaveOneGroupOut(), "method": "predict_proba"}
    error = calibration_error(cross_val_predict(fit, raw, right, **folds)[:, 1], right)
    print(f"Fitted to this corpus, it is {error:.3f} on each text when that is left out:")
    print(
        f"  calibration_slope: {fit.coef_[0, 0]:.2f}\n  calibration_shift: {fit.intercept_[0]:.2f}"
    )


def print_rewrites(documents: Sequence[Judged], default: float) -> None:
    wanted = sum(len(d.wanted) for d in documents)
    print(f"\nleast confidence  replaced  right %  coverage % of {wanted}")
    for least in sorted({0, *(n / 20 for n in range(6, 20)), default}):
        edits = [(d, e) for d in documents for e in d.found.rewrite(min_confidence=least).edits]
        right = sum(d.corefer(edit.mention, edit.source) for d, edit in edits)
        covered = sum(edit.start in d.wanted for d, edit in edits)
        shares = f"{100 * right / max(len(edits), 1):9.1f}{100 * covered / wanted:12.1f}"
        print(f"{least:16.2f}{len(edits):10}{shares}{'  default' * (least == default)}")


def resolved(resolver: Resolver, keys: Sequence[Document]) -> list[Judged]:
    documents, total, rewriting = [], 0.0, 0.0
    for key in keys:
        began = time.process_time()
        ((raw, parse),) = parse_documents(resolver.nlp, [Document(key.text)])
        case = resolver.case(raw, parse)
        found, linked = case.result(), time.process_time()
        found = replace(found, phrasing=phrasing_of(case, resolver.profile.rewrite_confidence))
        found.resolved_text()
        total, rewriting = total + linked - began, rewriting + time.process_time() - linked
        documents.append(judged(key, found, parse))
    print(f"{len(keys)} documents. The rewrite adds {rewriting / total:.0%} to the CPU time\n")
    return documents


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path)
    parser.add_argument("--profile", default="default")
    options = parser.parse_args()
    resolver = load(options.profile)
    documents = resolved(resolver, read_corpus(options.corpus))
    print_calibration(documents, resolver.profile)
    print_rewrites(documents, resolver.profile.rewrite_confidence)


if __name__ == "__main__":
    main()
