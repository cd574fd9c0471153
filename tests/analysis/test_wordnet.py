import math
import random
import runpy
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from hybridcoref.analysis import similarity, wordnet

WORDNET = Path("/usr/share/wordnet")
SCRIPT = Path(__file__).parents[2] / "scripts" / "build_wordnet.py"
NOUNS = "car automobile truck vehicle island Corsica dog cat bank company doctor person idea line"
MEASURES = [
    similarity.synonymous,
    similarity.is_hypernym,
    similarity.node_distance,
    similarity.leacock_chodorow,
    similarity.resnik,
    similarity.lin,
    similarity.jiang_conrath,
]


def test_a_noun_has_the_class_of_its_first_sense():
    assert wordnet.noun_class("Doctor") == "person"
    assert wordnet.noun_class("prime  minister") == "person"
    assert wordnet.noun_classes("bank")[:2] == ("object", "group")


def test_the_head_of_a_class_belongs_to_it():
    assert [wordnet.noun_class(w) for w in ("someone", "animal", "entity")] == [
        "person",
        "animal",
        "Tops",
    ]


@pytest.mark.parametrize("word", ["", "quickly", "zzzzzz", "\ud800", "dog\ncat"])
def test_what_is_no_noun_is_unknown(word):
    assert wordnet.senses(word) is wordnet.noun_class(word) is wordnet.noun_classes(word) is None
    assert wordnet.synset_named(word) is None


def test_an_instance_has_hypernyms():
    corsica, island = wordnet.senses("Corsica")[0], wordnet.synset_named("island.n.01")
    assert wordnet.hypernyms(corsica)[island] == 1
    assert wordnet.is_instance(corsica)
    assert not wordnet.is_instance(island)


def test_related_nouns():
    assert "France" in wordnet.related_nouns("French")
    assert "decision" in wordnet.related_nouns("decide")
    assert wordnet.related_nouns("the") is None


def test_hypernymy_has_a_direction():
    found = similarity.is_hypernym(["vehicle", "truck", "truck"], ["truck", "vehicle", "truck"])
    assert found.tolist() == [1, 0, 0]


@pytest.mark.parametrize("measure", MEASURES)
def test_unknown_lemmas_give_nan(measure):
    values = measure(np.array(["dog", "zzz", "dog"], dtype=object), ["cat", "cat", "zzz"])
    assert np.isnan(values).tolist() == [False, True, True]
    assert np.isnan(measure(["zzz"], ["yyy"], best=True)).all()
    assert measure([], []).shape == (0,)


def test_unequal_lengths_are_refused():
    with pytest.raises(ValueError, match="cannot be paired"):
        similarity.lin(["dog"], ["cat", "cow"])


@pytest.fixture(scope="module")
def reader():
    if not (WORDNET / "data.noun").is_file():
        pytest.skip("WordNet is not installed")
    return runpy.run_path(str(SCRIPT))["Reader"](WORDNET)


def above(synset):
    return set(synset.closure(lambda s: s.hypernyms() + s.instance_hypernyms()))


def number(synset):
    return wordnet.synset_named(synset.name())


def senses_in(reader, lemma):
    return list(dict.fromkeys(one.synset() for one in reader.lemmas(lemma, "n")))


@pytest.mark.filterwarnings("ignore:Discarded redundant search")
def test_the_table_agrees_with_nltk(reader):
    for lemma in random.Random(0).sample(sorted(reader.all_lemma_names("n")), 200):
        synsets = senses_in(reader, lemma)
        assert list(map(wordnet.synset_name, wordnet.senses(lemma))) == [s.name() for s in synsets]
        for synset in synsets:
            ours = number(synset)
            assert set(wordnet.hypernyms(ours)) == set(map(number, above(synset)))
            assert wordnet.depth(ours) == synset.min_depth()
            assert synset.lexname() in (wordnet.synset_class(ours), "Tops")


@pytest.mark.filterwarnings("ignore:Discarded redundant search")
def test_information_content_follows_the_sense_counts(reader):
    def uses(top):
        below = {top, *top.closure(lambda s: s.hyponyms() + s.instance_hyponyms())}
        return sum(1 + sum(lemma.count() for lemma in synset.lemmas()) for synset in below)

    car, island = reader.synset("car.n.01"), reader.synset("island.n.01")
    ours = wordnet.information_content(number(island)) - wordnet.information_content(number(car))
    assert ours == pytest.approx(math.log(uses(car) / uses(island)))
    assert wordnet.information_content(wordnet.synset_named("entity.n.01")) == 0


@pytest.mark.filterwarnings("ignore:Discarded redundant search")
@pytest.mark.parametrize("best", [False, True])
def test_the_measures_agree_with_nltk(reader, best, monkeypatch):
    senses = {noun: senses_in(reader, noun)[: None if best else 1] for noun in NOUNS.split()}
    ancestors = {synset: above(synset) for row in senses.values() for synset in row}
    used = set(ancestors).union(*ancestors.values())
    shares = {s.offset(): math.exp(-wordnet.information_content(number(s))) for s in used}
    counts = {"n": {0: 1.0, **shares}}
    # NLTK would read every synset to find the deepest, which is this one.
    deepest = reader.synset("rock_hind.n.01")
    monkeypatch.setattr(reader, "all_synsets", lambda pos: [deepest])
    limit = similarity.JIANG_CONRATH_LIMIT
    references = {
        similarity.synonymous: (max, lambda a, b: a == b),
        similarity.is_hypernym: (max, lambda a, b: a in ancestors[b]),
        similarity.node_distance: (min, lambda a, b: a.shortest_path_distance(b)),
        similarity.leacock_chodorow: (max, lambda a, b: a.lch_similarity(b)),
        similarity.resnik: (max, lambda a, b: a.res_similarity(b, counts)),
        similarity.lin: (max, lambda a, b: a.lin_similarity(b, counts)),
        similarity.jiang_conrath: (max, lambda a, b: min(a.jcn_similarity(b, counts), limit)),
    }
    pairs = list(product(senses, repeat=2))
    for measure, (pick, reference) in references.items():
        expected = [
            float(pick(reference(a, b) for a in senses[first] for b in senses[second]))
            for first, second in pairs
        ]
        assert measure(*zip(*pairs, strict=True), best) == pytest.approx(expected), measure
