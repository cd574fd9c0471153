"""Training and scoring, with a tiny random encoder. These skip without the extra."""

import gzip
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from hybridcoref.document import Chain
from hybridcoref.encoder import lessons
from hybridcoref.errors import HybridcorefError
from hybridcoref.profile import ADAPTERS_FILE, read_profile
from hybridcoref.resolution.case import Case
from hybridcoref.resolver import assemble


def answers(folder, stories):
    resolver = assemble(folder)
    found = (resolver.case(*story).result().chains for story in stories)
    return [[mention.text for chain in chains for mention in chain.mentions] for chains in found]


def test_it_learns_what_no_feature_tells(trained, stories):
    assert answers(trained, stories) == [["Maria", "She"], ["Omar", "He"]] * 2


def test_a_long_text_scores_the_same_in_blocks_of_any_size(trained, story, monkeypatch):
    resolver, text = assemble(trained), story("Maria", "Omar", "She", times=160)
    whole = resolver.case(*text).encoder_scores
    assert np.array_equal(whole, resolver.case(*text).encoder_scores)
    monkeypatch.setattr("hybridcoref.encoder.scorer.MENTIONS", 70)
    monkeypatch.setattr("hybridcoref.encoder.scorer.PAIRS", 300)
    assert resolver.case(*text).encoder_scores == pytest.approx(whole, abs=0.1)
    assert whole.std() > 1


def test_an_interrupted_run_ends_with_the_same_bytes(
    base, stories, write_profile, train, tmp_path, monkeypatch
):
    def watched(items, description):
        for item in items:
            if description == "Training the encoder":
                steps.append(item)
                if len(steps) == 3:
                    raise KeyboardInterrupt
            yield item

    steps, settings = [], {"encoder": base, "encoder_options": {"epochs": 4}}
    whole = train(write_profile(tmp_path / "whole", **settings), stories)
    broken = write_profile(tmp_path / "broken", **settings)
    monkeypatch.setattr("hybridcoref.encoder.fitting.CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        train(broken, stories, progress=watched)
    other = shutil.copytree(broken, tmp_path / "other")
    train(broken, stories, progress=watched)
    assert steps == [0, 1, 2, 2, 3]
    assert (broken / ADAPTERS_FILE).read_bytes() == (whole / ADAPTERS_FILE).read_bytes()
    assert not list(broken.glob("checkpoint*"))
    train(other, stories[:2], progress=watched)  # a checkpoint from another corpus is not used
    assert steps[5:] == [0, 1, 2, 3]


def test_another_scheme_does_not_change_the_wanted_answers(
    base, stories, write_profile, train, tmp_path
):
    def all_one(document):
        mentions = sorted((m for c in document.chains for m in c.mentions), key=lambda m: m.start)
        return replace(document, chains=(Chain(tuple(mentions)),))

    other = [(all_one(document), parsed) for document, parsed in stories]
    folder = write_profile(tmp_path, encoder=base, encoder_weight=1, encoder_options={"epochs": 40})
    assert answers(train(folder, stories, other), stories) == [["Maria", "She"], ["Omar", "He"]] * 2


@pytest.mark.parametrize("options", ["{epochs: 0}", "{epochs: 1, warm_start: true, rate: 1e-5}"])
def test_training_can_keep_what_was_learned(options, trained, stories, train, tmp_path):
    (tmp_path / "profile.yaml").write_text(f"extends: {trained}\nencoder_options: {options}")
    train(tmp_path, stories[:1], stories[1:2])
    assert read_profile(tmp_path).adapters == tmp_path / ADAPTERS_FILE
    assert answers(tmp_path, stories) == answers(trained, stories)


def test_an_antecedent_before_the_passage_does_not_teach_no_antecedent(trained, story, monkeypatch):
    monkeypatch.setattr(lessons, "PASSAGE", 1)
    resolver = assemble(trained)
    case = Case(resolver.program, *story("Maria", "Omar", "She", times=80))
    first, second = lessons.lessons({0: case}, 1, resolver.encoder._network.tokenizer)
    assert lessons.UNKNOWN not in first.labels
    known = second.labels[:, 0] != lessons.UNKNOWN
    right = second.labels[:, 0] == lessons.RIGHT
    assert set(second.pairs.anaphors[known]) == set(second.pairs.anaphors[right])
    assert not known.all()


def test_the_command_writes_a_profile_that_works(base, write_profile, run, tmp_path):
    corpus = tmp_path / "corpus.sgml"
    corpus.write_text(
        '<DOC><DOCNO>1</DOCNO><TXT><COREF ID="1">Maria</COREF> met Omar. '
        '<COREF ID="2" TYPE="IDENT" REF="1">She</COREF> left.</TXT></DOC>'
    )
    folder = write_profile(tmp_path / "own", encoder=base, learner="maxent", encoder_weight=0.9)
    command = "train", corpus, "--profile", folder
    assert run(*command, "--output", tmp_path / "out").status == 0
    resolver = assemble(tmp_path / "out")
    [found] = resolver.pipe(["Maria met Omar. She left."], jobs=2)
    assert [mention.text for mention in found.chains[0].mentions] == ["Maria", "She"]


def test_another_base_is_refused(trained, make_base, tmp_path):
    make_base(tmp_path / "other", seed=1)
    (tmp_path / "profile.yaml").write_text(f"extends: {trained}\nencoder: other")
    with pytest.raises(HybridcorefError, match="trained on another encoder"):
        _ = assemble(tmp_path).encoder


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[:-9], "damaged"),
        (lambda data: b"", "damaged"),
        (lambda data: data.replace(b'rank\\": 4', b'rank\\": 5'), "damaged"),
        (lambda data: data.replace(b'version\\": 1', b'version\\": 9'), "format 9 is newer"),
    ],
)
def test_a_bad_file_is_refused_by_name(spoil, message, trained, tmp_path):
    (tmp_path / "profile.yaml").write_text(f"extends: {trained}")
    (tmp_path / ADAPTERS_FILE).write_bytes(spoil((trained / ADAPTERS_FILE).read_bytes()))
    with pytest.raises(HybridcorefError, match=f"{ADAPTERS_FILE}: .*{message}"):
        _ = assemble(tmp_path).encoder


@pytest.mark.parametrize("device", ["cuda:99", "fastest"])
def test_a_device_that_is_not_there_is_never_replaced_by_the_cpu(device, trained, monkeypatch):
    monkeypatch.setenv("HYBRIDCOREF_DEVICE", device)
    with pytest.raises(HybridcorefError, match=f"HYBRIDCOREF_DEVICE is {device}"):
        _ = assemble(trained).encoder


def test_loading_leaves_the_random_numbers_of_torch_alone(trained):
    import torch

    before = torch.get_rng_state()
    _ = assemble(trained).encoder
    assert torch.equal(before, torch.get_rng_state())


def test_the_first_format_still_loads(base, stories, write_profile, tmp_path):
    """To be small, the kept file has no weights but the bias of its scores."""
    kept = Path(__file__).parents[1] / "formats" / "1" / f"{ADAPTERS_FILE}.gz"
    (tmp_path / ADAPTERS_FILE).write_bytes(gzip.decompress(kept.read_bytes()))
    resolver = assemble(write_profile(tmp_path, encoder=base, encoder_weight=1))
    assert set(resolver.case(*stories[0]).encoder_scores) == {1.5}
