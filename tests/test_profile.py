from dataclasses import fields
from pathlib import Path

import pytest
from language.toy import write

from hybridcoref.errors import ProfileError
from hybridcoref.files import SHIPPED_RULES
from hybridcoref.profile import VERSION, Profile, read_profile, rule_sources


@pytest.fixture
def read(tmp_path):
    def read(settings):
        write(tmp_path, {"profile.yaml": settings})
        return read_profile(tmp_path)

    return read


def test_a_profile_inherits_and_adds(read, tmp_path):
    files = {"base/profile.yaml": "extends: muc\nadded_rules: a.rules\nthreshold: 2"}
    write(tmp_path, files | {"base/a.rules": "", "b.rules": ""})
    profile = read("extends: base\nadded_rules: [b.rules]\nlinking: best")
    assert profile.rules == [SHIPPED_RULES / "muc.rules"]
    assert profile.added_rules == [tmp_path / "base/a.rules", tmp_path / "b.rules"]
    assert (profile.threshold, profile.linking) == (2, "best")
    assert profile.model == read_profile("muc").model
    assert rule_sources(profile, ["new/a.rules"]) == [tmp_path / "b.rules", Path("new/a.rules")]


def test_a_profile_may_be_saved_any_way(read):
    clean = read("extends: default\nlinking: best\nthreshold: 0.001")
    assert read("\ufeff# Mine\r\n\r\nExtends: default\r\nLINKING: Best\r\nthreshold: 1e-3") == clean


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("", "expected settings"),
        ("linking: best", "needs rules, or a profile that it extends"),
        ("extend: default", "did you mean extends"),
        ("extends: defualt", "did you mean default"),
        ("extends: .", "extends itself"),
        (f"extends: {'x' * 5000}", "there is no profile"),
        (f"Version: {VERSION + 1}\nnew_setting: 1", f"format {VERSION + 1} is newer"),
        ("rules: missing.rules", "no .rules file missing.rules"),
        ("rules: [1]", "rules must be a list of names"),
        ("extends: default\ntreshold: 1", "did you mean threshold"),
        ("extends: default\nthreshold: high", "threshold must be a number"),
        ("extends: default\nthreshold: .nan", "threshold must be a number"),
        (f"extends: default\nthreshold: {'9' * 400}", "threshold must be a number"),
        ("extends: default\nlinking: worst", "one of chains, best, closest"),
        ("extends: default\n\tlinking: best", "profile.yaml:2: not valid YAML"),
        ("extends: !!python/name:os.getcwd ''", "not valid YAML"),
        ("extends: !!bool x", "not valid YAML"),
        ("#" * 200_000, "larger than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_profile(read, settings, cause):
    with pytest.raises(ProfileError, match=cause):
        read(settings)


@pytest.mark.parametrize("secret", ["hunter2: x", "hunter2", "a: !hunter2 x", "a: *hunter2"])
@pytest.mark.parametrize("setting", ["extends", "rules"])
def test_a_strangers_profile_prints_no_other_file(read, tmp_path, setting, secret):
    write(tmp_path, {"secret.yaml": secret})
    with pytest.raises(ProfileError) as raised:
        read(f"{setting}: secret.yaml")
    assert "hunter2" not in str(raised.value).replace(str(tmp_path), "")


def test_every_setting_is_documented():
    page = (Path(__file__).parents[1] / "docs" / "profiles.md").read_text("utf-8")
    settings = [field.name for field in fields(Profile) if field.type is not Path]
    assert [name for name in settings if f"`{name}`" not in page] == []
