"""Time every interface against stock spaCy, and print the tables of docs/performance.md.

    OMP_NUM_THREADS=1 python benchmarks/speed.py CORPUS [--quick] [--fastcoref MODEL]

The corpus gives the words, and is repeated if it has too few. Times are process CPU time. It needs
Linux, to fork and to measure memory.
"""

import argparse
import json
import multiprocessing
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import cache, partial
from itertools import cycle, islice, product
from pathlib import Path

import spacy
from user_rules import rule_sets

import hybridcoref
from hybridcoref.analysis.pipeline import stock_model
from hybridcoref.corpora import read_corpus

FULL = {"sentences": 200, "articles": 20, "short": 10_000, "book": 250_000, "runs": 3, "odd": 1}
QUICK = {"sentences": 20, "articles": 2, "short": 300, "book": 5_000, "runs": 1, "odd": 0.05}
CAPS = {resource.RLIMIT_CPU: 120, resource.RLIMIT_DATA: 4 * 2**30}
PROGRAM = [sys.executable, "-c", "from hybridcoref.cli.main import main; main()"]
STOCK = "import spacy, sys; spacy.load(sys.argv[1])(open(sys.argv[2]).read())"

NAMES = ["".join(p).title() for p in product(*[["ka", "lo", "mi", "ra", "su", "te", "vo"]] * 4)]
AWKWARD = {
    "pronouns in a row": (5_000, lambda n: words_of("he she it they", n)),
    "names in a list": (2_000, lambda n: f"We met {', '.join(NAMES[:n])}. They left."),
    "words with no full stop": (
        100_000,
        lambda n: words_of("the cook said that she saw Omar and his dog and", n),
    ),
    "letters in one word": (50_000, lambda n: f"Omar wrote {'x' * n} and he left."),
    "open brackets": (3_000, lambda n: f"Omar {'( ' * n}said that he left."),
    "rows of a table": (2_000, lambda n: "".join(f"| {m} | 12 | it |\n" for m in NAMES[:n])),
    "words in other scripts": (
        10_000,
        lambda n: words_of("Omar сказал 你好 مرحبا 👩‍🔬 he left.", n),
    ),
    "mixed line ends": (
        2_000,
        lambda n: "".join(f"Ann said she left.{e}" for e in repeated(["\r", "\n", "\r\n\r\n"], n)),
    ),
}


def repeated(items, count):
    return list(islice(cycle(items), count))


def words_of(text, count):
    return " ".join(repeated(text.split(), count))


def passages(sentences, words):
    """Endless runs of sentences, each of at least so many words."""
    run, size = [], 0
    for sentence in cycle(sentences):
        run.append(sentence)
        size += len(sentence.split())
        if size >= words:
            yield " ".join(run)
            run, size = [], 0


def seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def in_turn(items, *works):
    """The total time of each kind of work. They take turns, so a busy machine slows all alike."""
    return map(sum, zip(*([seconds(work, item) for work in works] for item in items), strict=True))


def process(*command):
    """The CPU time of a whole process, which may keep its bytecode as an installed package does."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True, env=environment)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])


@cache
def default():
    resolver = hybridcoref.load()
    resolver("Maria met the baker. She thanked him and his dog.")  # opens the lexicons
    return resolver


def capped(text):
    for limit, cap in CAPS.items():
        resource.setrlimit(limit, (cap, cap))
    start = time.process_time()
    mentions = [mention for chain in default()(text).chains for mention in chain.mentions]
    assert all(text[mention.start : mention.end] == mention.text for mention in mentions)
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def alone(text):
    """Seconds and peak megabytes in a process of its own; infinite past the caps."""
    default()
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        try:
            return pool.submit(capped, text).result()
        except BrokenExecutor, MemoryError:
            return float("inf"), float("inf")


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def heading(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def speed(label, ours, stock, target=None):
    goal = f"{target} or more: {verdict(stock / ours >= target)}" if target else ""
    row(label, f"{ours:.2f}", f"{stock:.2f}", f"{stock / ours:.2f} of its speed", goal)


def cost(label, ours, base, target=None):
    goal = f"{target} or less: {verdict(ours / base <= target)}" if target else ""
    row(label, f"{ours:.2f}", f"{base:.2f}", f"{ours / base:.2f} of its time", goal)


def verdict(met):
    return "met" if met else "missed"


def large_texts(paragraphs, scale):
    """Prints their table, and gives the seconds of the book."""
    heading("Text", "Seconds", "Against a quarter of it", "Peak MB")
    texts = {
        f"{round(size * scale):,} {label}": [make(round(size * scale * part)) for part in (0.25, 1)]
        for label, (size, make) in AWKWARD.items()
    }
    book = ["\n\n".join(paragraphs[: len(paragraphs) // part]) for part in (4, 1)]
    texts[f"A book of {round(len(book[1].split()), -3):,} words"] = book
    for label, sizes in texts.items():
        (quarter, _), (whole, peak) = map(alone, sizes)
        row(label, f"{whole:.2f}", f"{whole / quarter:.1f} times", f"{peak:,.0f}")
    return whole


def through_python(stock, label, items, target, *, piped=False):
    component, docs = stock.create_pipe("hybridcoref"), []
    component.resolver = resolver = default()

    def parse(item):
        docs[:] = stock.pipe(item) if piped else [stock(item)]

    def resolve(item):
        return list(resolver.pipe(item)) if piped else resolver(item)

    base, ours, added = in_turn(items, parse, resolve, lambda _: list(component.pipe(docs)))
    speed(f"Python, {label}", ours, base, target)
    cost(f"spaCy component, {label}", base + added, base, 1.25)
    return base


def features(stock, articles, fastcoref):
    names = Counter(re.findall(r"(?<=[a-z] )[A-Z][a-z]+", " ".join(articles)))
    text = rule_sets([name for name, _ in names.most_common()] + NAMES)["200 rules"]
    resolver, rules = default(), hybridcoref.RuleText(text)
    extended = hybridcoref.load(rules=rules, nlp=resolver.nlp)
    extended(articles[0])
    list(map(resolver, articles))  # so that neither finds the caches filled by the other
    cost("200 user rules, against `default`", *in_turn(articles, extended, resolver), 1.15)
    works = {
        "`resolved_text`": lambda text: resolver(text).resolved_text(),
        "`explain`": lambda text: str(resolver.explain(text)),
        "`muc`": hybridcoref.load("muc", nlp=resolver.nlp),
    }
    try:
        works["`accurate`"] = hybridcoref.load("accurate", nlp=resolver.nlp)
    except hybridcoref.HybridcorefError as error:
        print(f"accurate is left out: {error}", file=sys.stderr)
    if fastcoref:
        from fastcoref import FCoref

        works["fastcoref"] = FCoref(fastcoref, device="cpu", nlp=spacy.blank("en")).predict
    for work in works.values():
        work("Maria met Omar. She thanked him.")
    base, *times = in_turn(articles[::2], stock, *works.values())
    for label, ours in zip(works, times, strict=True):
        speed(f"{label}, articles", ours, base, 0.24 if label == "`accurate`" else None)


def through_the_command_line(folder, runs, short, stock_seconds):
    sentence, records = folder / "sentence.txt", folder / "short.jsonl"
    sentence.write_text("Maria met Omar, and she thanked him.")
    records.write_text("".join(json.dumps({"text": text}) + "\n" for text in short))
    commands = [
        [sys.executable, "-c", STOCK, stock_model(), sentence],
        [*PROGRAM, "resolve", sentence],
        [*PROGRAM, "--help"],
        [*PROGRAM, "check", default().profile.rules[0]],
    ]
    rounds = [[process(*command) for command in commands] for _ in range(runs + 1)]
    base, resolve, help_, check = map(min, zip(*rounds, strict=True))
    cost("A `resolve` process, one sentence", resolve, base, 1.3)
    cost("`--help`", help_, base, 0.5)
    cost("`check` on the shipped rules", check, base, 0.5)
    ours = process(*PROGRAM, "resolve", records, "--format", "jsonl")
    speed(f"A `resolve` process, {len(short):,} short texts", ours, base + stock_seconds)


def main(corpus, sizes, fastcoref):
    splitter = spacy.blank("en")
    splitter.add_pipe("sentencizer")
    texts = (" ".join(document.text.split()) for document in read_corpus([corpus]))
    sentences = [sentence.text for doc in splitter.pipe(texts) for sentence in doc.sents]
    paragraphs, words = [], 0
    for paragraph in passages(sentences, 80):
        if (words := words + len(paragraph.split())) > sizes["book"]:
            break
        paragraphs.append(paragraph)
    book_seconds = large_texts(paragraphs, sizes["odd"])

    heading("Work", "Seconds", "Stock spaCy", "Against it", "Target")
    stock, backwards = spacy.load(stock_model()), sentences[::-1]
    stock("Maria met Omar.")
    articles = list(islice(passages(sentences, 900), 2 * sizes["articles"]))
    articles, piped = articles[::2], articles[1::2]
    short = list(islice(passages(backwards, 1), sizes["short"]))
    batches = [short[start : start + 1000] for start in range(0, len(short), 1000)]
    through_python(stock, "articles through `pipe`", [piped], 1.0, piped=True)
    through_python(stock, "one article a call", articles, 1.0)
    through_python(stock, "one sentence a call", backwards[::7][: sizes["sentences"]], 0.6)
    base = through_python(stock, f"{len(short):,} short texts", batches, None, piped=True)
    parse = partial(stock.pipe, paragraphs, batch_size=50)
    speed("Python, the book", book_seconds, seconds(lambda: sum(map(len, parse()))), 1.0)
    features(stock, articles, fastcoref)
    with tempfile.TemporaryDirectory() as folder:
        through_the_command_line(Path(folder), sizes["runs"], short, base)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--quick", action="store_true", help="small inputs, for rough figures")
    parser.add_argument("--fastcoref", metavar="MODEL", help="time fastcoref too, with this model")
    arguments = parser.parse_args()
    main(arguments.corpus, QUICK if arguments.quick else FULL, arguments.fastcoref)
