"""The time and memory of learning a thesaurus, against the time of parsing the same text.

python benchmarks/thesaurus.py learn TEXT_FOLDER OUTPUT [--jobs N]
python benchmarks/thesaurus.py resolve CORPUS

`learn` times the parser inside the same run, and measures memory as on Linux. `resolve` gives what
the features of english/similarity.rules and the versley2007 profile add to the time of default.
"""

import argparse
import multiprocessing
import resource
import time
from pathlib import Path

import hybridcoref
from hybridcoref.analysis.parsing import parse_documents
from hybridcoref.analysis.thesaurus import save
from hybridcoref.corpora import read_corpus
from hybridcoref.document import Document
from hybridcoref.files import SHIPPED_RULES, files_below, read_text
from hybridcoref.language.compiler import compile_rules
from hybridcoref.resolver import assemble
from hybridcoref.thesaurus.counting import Counter
from hybridcoref.thesaurus.learning import Settings, count, learn

PARSING = multiprocessing.Value("d")  # seconds, in all the workers
WORDS = multiprocessing.Value("q")


class TimedCounter(Counter):
    def parsed(self, documents):
        start = time.process_time()
        parses = list(super().parsed(documents))
        with PARSING.get_lock():
            PARSING.value += time.process_time() - start
            WORDS.value += sum(len(document.text.split()) for document in documents)
        return parses


def usage():
    return [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]


def seconds():
    return sum(used.ru_utime + used.ru_stime for used in usage())


def measure(texts, output, jobs, counter):
    _ = counter.nlp
    start = seconds()
    tallies = count(map(read_text, files_below(texts)), counter, jobs)
    counted = seconds()
    save(output, *learn(tallies, Settings(jobs=jobs)))
    total, parsing = seconds() - start, PARSING.value
    main, worker = (used.ru_maxrss / 1024 for used in usage())
    print(f"{WORDS.value:,} words, {jobs} jobs")
    print(f"CPU seconds: parsing {parsing:.0f}, counting {counted - start - parsing:.0f}, ", end="")
    print(f"measures {start + total - counted:.0f}; {total / parsing:.2f} times the parsing")
    print(f"Peak MB: main process {main:.0f}, largest worker {worker:.0f}, ", end="")
    print(f"at most {main + worker * jobs * (jobs > 1):.0f} together")


def timed(work):
    start = time.process_time()
    result = list(work)
    return result, time.process_time() - start


def resolving(corpus):
    default, versley = hybridcoref.load(), assemble("versley2007")
    documents = [Document(key.text) for key in read_corpus([corpus])]
    parses, parsing = timed(parse_documents(default.nlp, documents))
    cases, deciding = timed(default.case(*parsed) for parsed in parses)
    features = compile_rules([SHIPPED_RULES / "english" / "similarity.rules"]).features.values()
    frames = (frame for case in cases for _, frame in case.frames(case.candidates))
    _, looking_up = timed(frame[feature] for frame in frames for feature in features)
    _, cascading = timed(versley.case(*parsed) for parsed in parses)
    whole = parsing + deciding
    print(f"default: {whole:.1f} CPU seconds, of which parsing {parsing:.1f}")
    print(f"the similarity features, unpacking included: {looking_up / whole:.0%} of that")
    print(f"versley2007: {(parsing + cascading) / whole:.2f} times that")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    learning = commands.add_parser("learn")
    learning.add_argument("texts", type=Path)
    learning.add_argument("output", type=Path)
    learning.add_argument("--jobs", type=int, default=2)
    commands.add_parser("resolve").add_argument("corpus", type=Path)
    given = parser.parse_args()
    if given.command == "learn":
        multiprocessing.set_start_method("fork", force=True)  # the workers share the two totals
        measure(given.texts, given.output, given.jobs, TimedCounter())
    else:
        resolving(given.corpus)
