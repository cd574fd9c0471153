"""The speed and MUC score of the two paper profiles and `muc`, and the cost of training.

python benchmarks/uryupina.py TEST_CORPUS [--train CORPUS]

Stock spaCy takes its turn on each text, so that a busy machine slows all alike. Set
OMP_NUM_THREADS=1. Memory is measured as on Linux.
"""

import argparse
import resource
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import spacy

import hybridcoref
from hybridcoref.analysis.parsing import parse_documents
from hybridcoref.analysis.pipeline import load_pipeline, stock_model
from hybridcoref.corpora import read_corpus
from hybridcoref.evaluation import score
from hybridcoref.profile import read_profile
from hybridcoref.training.trainer import Trainer

PROFILES = ("soon2001", "uryupina2007", "muc")


def resolving(keys):
    systems = {"spaCy": spacy.load(stock_model())} | {p: hybridcoref.load(p) for p in PROFILES}
    seconds, found = defaultdict(float), defaultdict(list)
    for key in keys:
        for name, system in systems.items():
            start = time.process_time()
            found[name].append(system(key.text if name == "spaCy" else replace(key, chains=())))
            seconds[name] += time.process_time() - start
    words = sum(len(key.text.split()) for key in keys)
    for name in PROFILES:
        report = score(keys, found[name], matching="min")
        print(
            "{}: MUC recall {:.1f}, precision {:.1f}, F1 {:.1f};".format(name, *report["muc"]),
            f"CoNLL F1 {report.conll:.1f}; {words / seconds[name]:,.0f} words a CPU second,",
            f"{seconds['spaCy'] / seconds[name]:.2f} of stock spaCy's speed",
        )


def training(keys):
    start = time.process_time()
    Trainer(read_profile("uryupina2007")).train(list(parse_documents(load_pipeline(), keys)))
    minutes, peak = (time.process_time() - start) / 60, resource.getrusage(resource.RUSAGE_SELF)
    print(f"training uryupina2007: {minutes:.1f} CPU minutes, {peak.ru_maxrss / 2**20:.1f} GB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("test", type=Path)
    parser.add_argument("--train", type=Path)
    arguments = parser.parse_args()
    resolving(read_corpus([arguments.test]))
    if arguments.train:
        training(read_corpus([arguments.train]))
