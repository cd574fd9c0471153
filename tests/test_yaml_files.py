"""Every reader of YAML refuses what would take long, or fill memory."""

import pytest

from hybridcoref import HybridcorefError
from hybridcoref.experiments.study import read_study
from hybridcoref.inputs.entities import entity_rules
from hybridcoref.profile import read_profile

DOUBLING = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(50))


@pytest.mark.parametrize("read", [read_profile, read_study, entity_rules])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (DOUBLING, r"\d+: an alias"),
        ("&a [*a]", "1: an alias"),
        ("[" * 90_000, "1: this is nested more than"),
        ("a: b\n\tc: d", "2: not valid YAML"),
    ],
    ids=["doubling", "endless", "deep", "tab"],
)
def test_refused(read, text, cause, tmp_path):
    (tmp_path / "a.yaml").write_text(text)
    with pytest.raises(HybridcorefError, match=f"a.yaml:{cause}"):
        read(str(tmp_path / "a.yaml"))


@pytest.mark.parametrize("read", [read_profile, read_study])
def test_a_date_that_never_was(read, tmp_path):
    (tmp_path / "a.yaml").write_text("rules: 2001-13-45")
    with pytest.raises(HybridcorefError, match="not valid YAML"):
        read(str(tmp_path / "a.yaml"))
