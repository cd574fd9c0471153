"""Fuzz our readers of files. Each input must work or raise our own error.

    python fuzz/readers.py TARGET [INPUTS]

The targets are the keys of TARGETS. `model` changes the JSON header inside a sound archive, and
`archive` the file's own bytes. A corpus that is read is then written in every format. Hypothesis
makes the inputs, since atheris does not run on Python 3.15.
"""

import io
import json
import logging
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hybridcoref.analysis.brackets import parse_brackets
from hybridcoref.analysis.thesaurus import MEASURES, Thesaurus
from hybridcoref.corpora import read_corpus
from hybridcoref.corpora.formats import SUFFIXES
from hybridcoref.corpora.writing import render
from hybridcoref.document import Document
from hybridcoref.errors import HybridcorefError
from hybridcoref.experiments.study import read_study
from hybridcoref.inputs.entities import entity_rules
from hybridcoref.language.engine.costs import slow_rules
from hybridcoref.profile import read_profile
from hybridcoref.resolver import assemble, from_bytes

ROOT = Path(__file__).parents[1]
KEPT = ROOT / "tests" / "formats" / "1"
MODEL = KEPT / "trained" / "model.npz"
STORY = read_corpus([ROOT / "examples" / "corpus" / "ferry.ann"])[0]
SAMPLES = [STORY, *read_corpus([KEPT / "corpus.jsonl", ROOT / "examples" / "muc" / "muc7.sgml"])]
with np.load(MODEL) as stored:
    ARRAYS = dict(stored)
PARSE = parse_brackets("(S (NP (NNP Ann)) (VP (VBD met) (NP (PRP him)))) (S (NP (PRP She)))")[0]
BASE = 'markable thing when word.tag in ["NNP", "PRP"]\nconsider all nearest 5\n'
RULES = [
    'list l = a, "b c"\nextend list l = d\nskip s "Why." when mention.text in l unless true',
    "define f(m) = if m.index > 1 then m.head.parent else unknown\nskip s when known(mention.f)",
    "link l best 2 by -antecedent.index among anaphor.sentence - antecedent.sentence <= 1",
    'forbid f when any(w.tag == "NN" for w in span(antecedent.head, anaphor.head) if true)',
    'join j when (anaphor.text, 1) == (antecedent.text.prefix(2) + "s", 1)\ndisable thing',
    "feature f for g in [lower, upper] = mention.text.g\nprefer p by -1 when exists(anaphor.chain)",
    'markable m from word.left_edge to least(w for w in all_words by w.index) when true\nuse "x"',
]
PROFILE = "version: 1\nrules: [base.rules]\nthreshold: 1e-3\nlearner_options: {C: [1, 2.0]}\n"
ENTITIES = b"- &a {name: Ann, aliases: [the boss], gender: female}\n- name: B\n  type: place\n"
GAP = (
    b"ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\n"
    b"1\tAnn met Bo. She left\tShe\t12\tAnn\t0\tTRUE\tBo\t8\tFALSE\n"
)
LENGTHS, MARKS = st.integers(0, 40), "0123456789 \t\r\n()[]{}<>\"'=-_|:;,.#&*!/\\"
VALUES = [None, True, -1, 0, 1, 2, 10**30, 0.5, "", "word", "string", "for", "if", [], [0], {}]


def resolve(folder: Path, *added: Path) -> None:
    resolver = assemble(folder, added)
    list(slow_rules(resolver.program.rules))
    resolver.case(Document(PARSE.text), PARSE).result()


def rules(data: bytes, folder: Path) -> None:
    (folder / "added.rules").write_bytes(data)
    resolve(folder, folder / "added.rules")


def profile(data: bytes, folder: Path) -> None:
    (folder / "profile.yaml").write_bytes(data)
    read_profile(folder)


def archive(data: bytes, folder: Path) -> None:
    (folder / "model.npz").write_bytes(data)
    resolve(folder)


def model(data: bytes, folder: Path) -> None:
    header, random = json.loads(ARRAYS["header"].tobytes()), Random(data)
    places = list(_places(header))
    for owner, key in random.sample(places, random.randint(1, 2)):
        others = (other[place] for other, place in random.sample(places, 16))
        owner[key] = json.loads(json.dumps(random.choice([*VALUES, *others])))
    packed = io.BytesIO()
    np.savez(packed, **ARRAYS | {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)})
    archive(packed.getvalue(), folder)


def _places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in keys:
        yield value, key
        yield from _places(value[key])


def saved(data: bytes, folder: Path) -> None:
    from_bytes(data)


def thesaurus(data: bytes, folder: Path) -> None:
    (folder / "thesaurus.npz").write_bytes(data)
    list(map(partial(Thesaurus(folder / "thesaurus.npz").nearest, word="oven"), MEASURES))


def entities(data: bytes, folder: Path) -> None:
    (folder / "cast.yaml").write_bytes(data)
    entity_rules(folder / "cast.yaml")


def study(data: bytes, folder: Path) -> None:
    (folder / "study.yaml").write_bytes(data)
    read_study(str(folder / "study.yaml"))


def corpus(data: bytes, folder: Path) -> None:
    (folder / "story.txt").write_bytes(STORY.text.encode())  # for brat
    (folder / "story.ann").write_bytes(data)
    for document in read_corpus([folder / "story.ann"]):
        for format in SUFFIXES:
            render(document, format, gold=True).encode()


TARGETS = {
    **{name: (corpus, [render(d, name, gold=True).encode() for d in SAMPLES]) for name in SUFFIXES},
    "gap": (corpus, [GAP]),
    "entities": (entities, [ENTITIES]),
    "study": (study, [(KEPT / "study.yaml").read_bytes()]),
    "thesaurus": (thesaurus, [(KEPT / "thesaurus.npz").read_bytes()]),
    "saved": (saved, [(KEPT / "resolver.zip").read_bytes()]),
    "rules": (rules, [text.encode() for text in RULES]),
    "profile": (profile, [PROFILE.encode(), b"extends: muc\nlinking: !!str best\n"]),
    "model": (model, [b"0"]),
    "archive": (archive, [MODEL.read_bytes()]),
}


@st.composite
def mutations(draw, seeds: list[bytes]) -> bytes:
    """A sound file in which a few stretches give way to noise, or to pieces of such a file."""
    data, donor = draw(st.sampled_from(seeds)), draw(st.sampled_from(seeds))
    pieces = st.builds(lambda at, n: donor[at : at + n], st.integers(0, len(donor)), LENGTHS)
    noise = st.binary(max_size=4) | st.text(MARKS, max_size=4).map(str.encode)
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(data)))
        new = draw(noise | pieces)
        data = data[:start] + new + data[start + draw(st.just(len(new)) | LENGTHS) :]
    return data


def main(name: str, inputs: str = "5000") -> None:
    target, seeds = TARGETS[name]
    logging.disable()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "base.rules").write_text(BASE)
        (folder / "profile.yaml").write_text(PROFILE)
        (folder / "model.npz").write_bytes(MODEL.read_bytes())

        @settings(max_examples=int(inputs), deadline=20_000, suppress_health_check=[*HealthCheck])
        @given(mutations(seeds))
        def attempt(data: bytes) -> None:
            with suppress(HybridcorefError):
                target(data, folder)

        attempt()


if __name__ == "__main__":
    main(*sys.argv[1:])
