"""The time and memory of learning a thesaurus, against the time of parsing the same text.

python benchmarks/thesaurus.py TEXT_FOLDER OUTPUT [--jobs N]

One run gives both times, since the parser is timed inside it. Memory is measured as on Linux.
"""

import argparse
import multiprocessing
import resource
import time
from pathlib import Path

from hybridcoref.analysis.thesaurus import save
from hybridcoref.files import files_below, read_text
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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--jobs", type=int, default=2)
    given = parser.parse_args()
    multiprocessing.set_start_method("fork", force=True)  # the workers share the two totals
    measure(given.texts, given.output, given.jobs, TimedCounter())
