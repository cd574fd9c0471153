"""Run short cases that each stand for one kind of fault, and print those that fail.

    python benchmarks/user_cases.py [CASES.jsonl] [--profile NAME]

A case has a text, pairs of mentions that are the `same` or `different`, mentions that stand
`alone`, and perhaps a `rewrite`. "she#2" is the second "she". A mention may run on past its words
with an appositive, a parenthesis or a relative clause.
"""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path

import hybridcoref
from hybridcoref import Document

CASES = Path(__file__).with_name("user_cases.jsonl")
RUNS_ON = re.compile(r"$|['’]s?$|,| \(| (who|that|which) ")


def chain_of(words: str, document: Document) -> int | None:
    words, _, number = words.partition("#")
    found = list(re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", document.text))
    start = found[int(number or 1) - 1].start()
    for place, chain in enumerate(document.chains):
        for m in chain.mentions:
            if m.start == start and m.text.startswith(words) and RUNS_ON.match(m.text, len(words)):
                return place
    return None


def faults(case: dict, document: Document) -> Iterator[str]:
    for kind in ("same", "different"):
        for pair in case.get(kind, ()):
            one, other = (chain_of(words, document) for words in pair)
            if (one is not None and one == other) != (kind == "same"):
                yield f"not {kind}: {pair}"
    for words in case.get("alone", ()):
        if chain_of(words, document) is not None:
            yield f"not alone: {words}"
    if "rewrite" in case and document.resolved_text() != case["rewrite"]:
        is_right = document.resolved_text(min_confidence=0) == case["rewrite"]
        yield f"{'too cautious' if is_right else 'rewrite'}: {document.resolved_text()}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="?", type=Path, default=CASES)
    parser.add_argument("--profile", default="default")
    options = parser.parse_args()
    resolver = hybridcoref.load(options.profile)
    cases = [json.loads(line) for line in options.cases.read_text("utf-8").splitlines()]
    passed = 0
    for case in cases:
        found = list(faults(case, resolver(case["text"])))
        passed += not found
        for fault in found:
            print(f"{case['id']} {case['kind']}: {fault}")
    print(f"{passed} of {len(cases)} cases pass")


if __name__ == "__main__":
    main()
