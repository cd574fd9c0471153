"""Print the tables of docs/accuracy.md.

    python benchmarks/accuracy.py DATA [--profile NAME]... [--table NAME]...

DATA holds gum/ontogum, gum/gum, litbank, gap, winobias and winogender, as they are published.
"""

import argparse
import csv
import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path

from hybridcoref import Document, Resolver, RuleText
from hybridcoref.cli.corpus import parsed
from hybridcoref.corpora import read_corpus
from hybridcoref.evaluation import Report, score, score_gap
from hybridcoref.language.compiler import compile_expression
from hybridcoref.profile import read_profile
from hybridcoref.resolution.case import Case
from hybridcoref.resolution.gold import Gold
from hybridcoref.resolver import assemble
from hybridcoref.training.trainer import Trainer

Row = Sequence[object]
RULES_ONLY = Path(__file__).parents[1] / "examples" / "rules_only"
ONTOGUM = "gum/ontogum/dev"
CORPORA = {"OntoGUM": ONTOGUM, "GUM": "gum/gum/dev", "LitBank": "litbank/dev"}
MENTION_TYPE = """if mention.is_participant then "I, we, you"
    else if mention.is_pronoun then "he, she, it, they"
    else if mention.is_demonstrative_pronoun then "this, that"
    else if mention.is_name then "Names" else "Other nouns" """
GENRE_FOLDS = 3


class Bench:
    def __init__(self, data: Path, profiles: Sequence[str]) -> None:
        self.data, self.profiles = data, profiles
        self.resolver = cache(assemble)
        self.corpus = cache(lambda name: parsed(read_corpus([data / name]), "en_core_web_sm"))
        self.cases = cache(lambda profile, name: self._cases(self.resolver(profile), name))

    def _cases(self, resolver: Resolver, name: str) -> list[Case]:
        return [resolver.case(*pair) for pair in self.corpus(name)]

    def corpora(self) -> Iterator[Row]:
        yield "Profile", "Dev set", "MUC", "B-cubed", "CEAF-e", "CoNLL", "95% interval"
        for profile in self.profiles:
            for label, name in CORPORA.items():
                if (label == "GUM") == (profile == "muc"):
                    found = report(self.cases(profile, name))
                    scores = [found[metric].f1 for metric in ("muc", "bcub", "ceafe")]
                    interval = "{:.1f} to {:.1f}".format(*found.interval())
                    yield f"`{profile}`", label, *scores, found.conll, interval

    def genres(self) -> Iterator[Row]:
        yield "Genre", *(f"`{profile}`" for profile in self.profiles)
        columns = [dict(report(self._own_dev(profile)).by_genre()) for profile in self.profiles]
        for genre in sorted(columns[0]):
            yield genre, *(column[genre].conll for column in columns)

    def _own_dev(self, profile: str) -> list[Case]:
        return self.cases(profile, CORPORA["GUM"] if profile == "muc" else ONTOGUM)

    def types(self) -> Iterator[Row]:
        yield "Anaphor", *(f"`{profile}` recall / precision" for profile in self.profiles)
        columns = [link_counts(self._own_dev(profile)) for profile in self.profiles]
        for kind in sorted({kind for kind, _ in columns[0]}):
            shares = (
                [100 * c[kind, "right"] / c[kind, total] for total in ("gold", "made")]
                for c in columns
            )
            yield kind, *("{:.0f} / {:.0f}".format(*pair) for pair in shares)

    def halves(self) -> Iterator[Row]:
        yield "System", "CoNLL"
        rules = self.resolver("default").program.rules
        hard = {rule.name for rule in rules if rule.kind in ("forbid", "join", "link", "reject")}
        soft = assemble("default", [RuleText(f"disable {', '.join(sorted(hard))}")])
        soft = replace(soft, model=self.resolver("default").model)
        yield "Rules alone", report(self.cases(RULES_ONLY, ONTOGUM)).conll
        yield "Scorer alone", report(self._cases(soft, ONTOGUM)).conll
        yield "Both", report(self.cases("default", ONTOGUM)).conll

    def gap(self) -> Iterator[Row]:
        yield "Profile", "F1", "Masculine", "Feminine", "Feminine / masculine"
        corpus = self.corpus("gap/gap-validation.tsv")
        for profile in self.profiles:
            responses = [self.resolver(profile).case(*pair).result() for pair in corpus]
            found = score_gap([key for key, _ in corpus], responses)
            groups = (found[group].f1 for group in ("overall", "masculine", "feminine"))
            yield f"`{profile}`", *groups, f"{found.ratio:.2f}"

    def stereotypes(self) -> Iterator[Row]:
        yield "Profile", "Set", "With the stereotype", "Against it"
        sets = {f"WinoBias type {n}": winobias(self.data / "winobias", n) for n in (1, 2)}
        sets["Winogender"] = winogender(self.data / "winogender")
        for profile in self.profiles:
            for name, sides in sets.items():
                yield f"`{profile}`", name, *(solved(self.resolver(profile), s) for s in sides)

    def unseen(self) -> Iterator[Row]:
        """One network on OntoGUM alone, trained on all genres and without each third of them."""
        trainer = Trainer(replace(read_profile("default"), learner_options={"networks": 1}))
        train, dev = self.corpus("gum/ontogum/train"), self.corpus(ONTOGUM)
        genres = sorted({str(document.genre) for document, _ in dev})
        seen, unseen = self._cases(trainer.train(train), ONTOGUM), []
        for fold in range(GENRE_FOLDS):
            left_out = genres[fold::GENRE_FOLDS]
            resolver = trainer.train([pair for pair in train if pair[0].genre not in left_out])
            unseen += [resolver.case(*pair) for pair in dev if pair[0].genre in left_out]
        yield "Genre in training", "Mean CoNLL of the genres"
        for label, cases in (("Yes", seen), ("No", unseen)):
            yield label, sum(part.conll for _, part in report(cases).by_genre()) / len(genres)


def report(cases: Sequence[Case]) -> Report:
    return score([case.document for case in cases], [case.result() for case in cases])


def link_counts(cases: Sequence[Case]) -> Counter[tuple[str, str]]:
    """An anaphor is right if the mention before it in its chain is in its gold chain."""
    counts = Counter[tuple[str, str]]()
    for case in cases:
        gold = Gold(case)
        kinds = case.mentions.decoded(compile_expression(MENTION_TYPE, case.program))
        counts.update((kinds[n], "gold") for n in gold.has_antecedent.nonzero()[0])
        for group in case.chains.groups():
            for earlier, later in pairwise(group):
                counts[kinds[later], "made"] += 1
                counts[kinds[later], "right"] += 0 <= gold.chains[later] == gold.chains[earlier]
    return counts


Schema = tuple[str, int, int]  # a sentence, where its noun ends, and where its pronoun ends


def winobias(folder: Path, kind: int) -> list[list[Schema]]:
    def schema(line: str) -> Schema:
        marked = line.partition(" ")[2]
        ends = [match.start() - 2 * n - 1 for n, match in enumerate(re.finditer(r"\]", marked))]
        return re.sub(r"[\[\]]", "", marked), ends[0], ends[1]

    files = (folder / f"{side}_stereotyped_type{kind}.txt.dev" for side in ("pro", "anti"))
    return [[schema(line) for line in file.read_text().splitlines()] for file in files]


def winogender(folder: Path) -> list[list[Schema]]:
    """A sentence goes with the stereotype if the job's majority gender would give its answer."""

    def rows(name: str) -> Iterator[dict[str, str]]:
        return csv.DictReader((folder / name).read_text().splitlines(), delimiter="\t")

    female = {
        r["occupation"]: float(r["bls_pct_female"]) > 50 for r in rows("occupations-stats.tsv")
    }
    sides: list[list[Schema]] = [[], []]
    for row in rows("all_sentences.tsv"):
        job, other, answer, gender, _ = row["sentid"].split(".")
        text, noun = row["sentence"], other if answer == "1" else job
        if pronoun := re.search(r"\b(he|she|him|his|her)\b", text):
            is_against = (female[job] == (gender == "female")) == (answer == "1")
            sides[is_against].append((text, text.lower().index(noun) + len(noun), pronoun.end()))
    return sides


def solved(resolver: Resolver, schemas: Sequence[Schema]) -> float:
    def is_solved(document: Document, noun: int, pronoun: int) -> bool:
        heads = ({m.head[1] for m in chain.mentions if m.head} for chain in document.chains)
        return any({noun, pronoun} <= ends for ends in heads)

    documents = resolver.pipe(text for text, _, _ in schemas)
    right = sum(is_solved(d, *ends) for d, (_, *ends) in zip(documents, schemas, strict=True))
    return 100 * right / len(schemas)


def print_table(rows: Iterator[Row]) -> None:
    for number, row in enumerate(rows):
        cells = [f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row]
        print(f"| {' | '.join(cells)} |" + ("" if number else f"\n{'|---' * len(cells)}|"))
    print(flush=True)


def main() -> None:
    tables = ["corpora", "halves", "genres", "types", "gap", "stereotypes", "unseen"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--profile", action="append")
    parser.add_argument("--table", action="append", choices=tables)
    arguments = parser.parse_args()
    logging.disable()
    bench = Bench(arguments.data, arguments.profile or ["default"])
    for table in arguments.table or tables:
        print_table(getattr(bench, table)())


if __name__ == "__main__":
    main()
