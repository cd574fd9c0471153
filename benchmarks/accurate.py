"""The speed, memory and accuracy of `accurate`, with those of its two halves.

python benchmarks/accurate.py CORPUS [--no-halves]

Stock spaCy takes its turn on each text, so that a busy machine slows both alike. Set
OMP_NUM_THREADS=1. Memory is measured as on Linux, and includes stock spaCy's.
"""

import argparse
import resource
import time
from dataclasses import replace
from pathlib import Path

import spacy

import hybridcoref
from hybridcoref.analysis.pipeline import stock_model
from hybridcoref.corpora import labelled_pairs, read_corpus
from hybridcoref.evaluation import score, score_gap
from hybridcoref.resolver import assemble


def timed(function, text):
    start = time.process_time()
    return function(text), time.process_time() - start


def accuracy(keys, found):
    found = [replace(document, id=key.id) for key, document in zip(keys, found, strict=True)]
    if labelled_pairs(keys[0]) is None:
        return f"CoNLL F1 {score(keys, found).conll:.1f}"
    report = score_gap(keys, found)
    return f"GAP F1 {report['overall'].f1:.1f}, feminine over masculine {report.ratio:.2f}"


def measure(keys, halves):
    stock, resolver = spacy.load(stock_model()), hybridcoref.load("accurate")
    turns = [(timed(stock, key.text)[1], *timed(resolver, key.text)) for key in keys]
    stock_seconds, found, seconds = zip(*turns, strict=True)
    words = sum(len(key.text.split()) for key in keys)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"{words / sum(seconds):,.0f} words a CPU second, ", end="")
    print(f"{sum(stock_seconds) / sum(seconds):.3f} of stock spaCy's speed, {peak / 1024:,.0f} MB")
    print(f"accurate: {accuracy(keys, found)}")
    if halves:
        alone = replace(resolver.profile, encoder_weight=1.0)
        for name, half in (("default", assemble()), ("the encoder alone", assemble(alone))):
            print(f"{name}: {accuracy(keys, [half(key.text) for key in keys])}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--halves", action=argparse.BooleanOptionalAction, default=True)
    arguments = parser.parse_args()
    measure(read_corpus([arguments.corpus]), arguments.halves)
