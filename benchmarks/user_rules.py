"""Time what a user's rules add to `default`, on a book and on one four times as long.

    OMP_NUM_THREADS=1 python benchmarks/user_rules.py CORPUS

The corpus's texts are run together as the book. Times are process CPU time, the least of two runs.
The last column is the added time on the articles, as a share of parsing and resolving them.
"""

import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from hybridcoref.analysis.parsing import parse_documents
from hybridcoref.corpora import read_corpus
from hybridcoref.document import Document
from hybridcoref.language.compiler import RuleText
from hybridcoref.resolver import assemble

WORDS = 15_000  # in the shorter book
BOTH_NAMES = "anaphor.is_name and antecedent.is_name"
TYPICAL = [
    'link r{0} when anaphor.name == "{1}" and antecedent.name == "{2}"',
    'forbid r{0} when anaphor.name == "{1}" and antecedent.name == "{2}"',
    'skip r{0} when mention.name == "{1}" and mention.is_modifier',
    'prefer r{0} by 1 when anaphor.is_pronoun and antecedent.name == "{2}"',
]


def seconds(work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once(), once())


def rule_sets(names: list[str]) -> dict[str, str]:
    same = f"{BOTH_NAMES} and anaphor.name == antecedent.name"
    pair = f'anaphor.name == "{names[0]}" and antecedent.name == "{names[1]}"'
    typical = (TYPICAL[n % 4].format(n, names[n], names[n + 1]) for n in range(200))
    return {
        "none": "",
        "link two names": f"link r when {pair}",
        "forbid two names": f"forbid r when {pair}",
        "join equal names": f"join r when {same}",
        "forbid other names": f"forbid r when {same.replace('==', '!=')}",
        "200 rules": "\n".join(typical),
    }


def main(corpus: str) -> None:
    texts, nlp = [document.text for document in read_corpus([Path(corpus)])], assemble().nlp
    whole = "\n\n".join(texts)
    books = [Document(whole[: len(whole) * n * WORDS // len(whole.split())]) for n in (1, 4)]
    articles = [Document(text) for text in texts[:8]]
    parsing = seconds(lambda: list(parse_documents(nlp, articles)))
    works = [list(parse_documents(nlp, some)) for some in (books[:1], books[1:], articles)]
    long = works[1][0][1]
    names = Counter(form for form, tag in zip(long.forms, long.tags, strict=True) if tag == "NNP")
    print(f"{'rules':20}", *(f"{len(work[0][1]):,} words" for work in works[:2]), "articles")
    plain = 0.0
    for label, text in rule_sets([name for name, _ in names.most_common()]).items():
        case = assemble(rules=RuleText(text)).case
        short, book, some = (seconds(lambda: [case(*p) for p in work]) for work in works)  # noqa: B023
        plain = plain or some
        print(
            f"{label:20} {short:10.2f} s {book:10.2f} s {(some - plain) / (plain + parsing):+8.0%}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
