"""A model file either loads and works, or gives one clear message."""

import json
from pathlib import Path

import numpy as np
import pytest
from training.tiny import RULES

from hybridcoref import limits
from hybridcoref.errors import ProfileError
from hybridcoref.resolver import assemble
from hybridcoref.scoring.archive import VERSION

FORMAT_1 = Path(__file__).parents[1] / "formats/1/trained/model.npz"  # of the tiny corpus


@pytest.fixture
def model(tmp_path):
    (tmp_path / "profile.yaml").write_text("version: 1\nrules: tiny.rules")
    (tmp_path / "tiny.rules").write_text(RULES)
    (tmp_path / "model.npz").write_bytes(FORMAT_1.read_bytes())
    return tmp_path / "model.npz"


def rewrite(path, change):
    with np.load(path) as archive:
        arrays = dict(archive)
    header = json.loads(arrays.pop("header").tobytes())
    change(header, arrays)
    np.savez(path, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)


def part(op, place, value):
    """Changes one field of the first stored expression of a kind."""

    def change(header, arrays):
        next(found for found in header["features"]["parts"] if found[0] == op)[place] = value

    return change


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda header, _: header.update(version=VERSION + 1), f"format {VERSION + 1} is newer"),
        (lambda header, _: header.pop("scorers"), "damaged"),
        (lambda header, _: header.update(learned_lists=[1]), "damaged"),
        (lambda header, _: header["scorers"][0]["codings"].pop("agree"), "damaged"),
        (lambda h, _: h["scorers"][0]["codings"]["distance"].update(type="string"), "damaged"),
        (lambda h, _: h["scorers"][0]["codings"]["tags"].update(values=[[], "a"]), "damaged"),
        (lambda h, _: h["scorers"][0]["codings"]["tags"].update(commonest=10**30), "damaged"),
        (lambda _, arrays: arrays.pop("0.bias0"), "damaged"),
        (lambda _, arrays: arrays["0.bias0"].fill(np.nan), "damaged"),
        (lambda _, arrays: arrays.update({"0.bias0": np.array([print])}), "damaged"),
        (part("call", 3, "eval"), "no primitive eval"),
        (part("among", 0, "import"), "damaged"),
        (part("among", 3, 7), "damaged"),
        (part("apply", 2, [0]), "damaged"),
        (part("variable", 3, "stranger"), "damaged"),
    ],
)
def test_a_changed_model(model, change, cause):
    rewrite(model, change)
    with pytest.raises(ProfileError, match=f"model.npz: .*{cause}"):
        assemble(model.parent)


@pytest.mark.parametrize(
    "content", [b"", b"not a model", FORMAT_1.read_bytes()[:900], None], ids=range(4)
)
def test_a_broken_or_missing_file(model, run, content):
    model.unlink() if content is None else model.write_bytes(content)
    outcome = run("resolve", "-", "--profile", model.parent, stdin="Hello")
    assert outcome.status == 2
    assert outcome.err.startswith(f"{model}: ") and outcome.err.count("\n") == 1


def test_a_model_that_unpacks_too_large(model, monkeypatch):
    monkeypatch.setattr(limits, "MODEL_BYTES", 100)
    with pytest.raises(ProfileError, match="past the limit"):
        assemble(model.parent)
