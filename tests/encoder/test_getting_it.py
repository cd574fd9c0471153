"""What a user is told when something is missing. None of this needs the extra or a network."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

import hybridcoref
from hybridcoref.encoder import base
from hybridcoref.encoder.options import Options
from hybridcoref.errors import HybridcorefError, ProfileError
from hybridcoref.profile import read_profile


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """Stands in for the extra, with a client that notes what it is asked for."""

    def download(name, file, local_dir):
        if file == hub.fails_on:
            raise OSError("the line is down")
        hub.asked.append((name, file))
        local_dir.mkdir(parents=True, exist_ok=True)
        (local_dir / file).touch()

    hub = SimpleNamespace(hf_hub_download=download, asked=[], fails_on=None)
    monkeypatch.setitem(sys.modules, "huggingface_hub", hub)
    monkeypatch.setattr(base, "LIBRARIES", ())
    monkeypatch.setenv("HYBRIDCOREF_HOME", str(tmp_path / "empty"))
    monkeypatch.delenv("HYBRIDCOREF_OFFLINE", raising=False)
    return hub


@pytest.mark.parametrize(
    "command", [("resolve", "-"), ("resolve", "-", "--jobs", 2), ("download",)]
)
def test_without_the_extra_it_says_what_to_install(command, run, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    outcome = run(*command, "--profile", "accurate", stdin="Maria left. She was tired.")
    assert (outcome.status, outcome.out) == (2, "")
    assert outcome.err.count("pip install 'hybridcoref[accurate]'") == 1


def test_offline_with_no_copy_it_says_what_to_run(hub, monkeypatch):
    monkeypatch.setenv("HYBRIDCOREF_OFFLINE", "1")
    with pytest.raises(HybridcorefError, match="hybridcoref download --profile accurate --to DIR"):
        hybridcoref.load("accurate")
    assert not hub.asked


def test_a_failed_fetch_names_its_cause_and_the_next_gets_the_rest(hub):
    hub.fails_on = base.WEIGHTS
    with pytest.raises(HybridcorefError, match=r"the line is down.*hybridcoref download"):
        hybridcoref.load("accurate")
    hub.fails_on = None
    base.base_folder(read_profile("accurate"))
    assert hub.asked == [("FacebookAI/roberta-base", file) for file in base.FILES]


def test_download_fills_a_folder_that_works_offline(hub, run, tmp_path, monkeypatch):
    pipelines = []
    monkeypatch.setattr("hybridcoref.cli.download.cached_model", pipelines.append)
    assert run("download", "--profile", "accurate", "--to", tmp_path / "home").status == 0
    assert pipelines == [tmp_path / "home"]
    monkeypatch.setenv("HYBRIDCOREF_OFFLINE", "1")
    monkeypatch.setenv("HYBRIDCOREF_HOME", str(tmp_path / "home"))
    assert (base.base_folder(read_profile("accurate")) / base.WEIGHTS).is_file()


def test_a_chosen_folder_is_found_beside_the_profile_and_must_be_whole(hub, tmp_path):
    (tmp_path / "copy").mkdir()
    (tmp_path / "copy" / base.CONFIG).touch()
    (tmp_path / "profile.yaml").write_text("extends: accurate\nencoder: copy")
    with pytest.raises(HybridcorefError, match=r"copy: .* lacks tokenizer.json, model.safetensors"):
        hybridcoref.load(tmp_path)
    assert not hub.asked


def test_accurate_is_default_with_an_encoder():
    default, accurate = read_profile("default"), read_profile("accurate")
    assert (accurate.rules, accurate.model) == (default.rules, default.model)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("encoder_weight: 1.5", "from 0 to 1"),
        ("encoder_options: {epoch: 3}", "epoch: .* The options are epochs"),
        ("encoder_options: {rank: 0}", "rank: .* greater than"),
    ],
)
def test_a_bad_setting_is_named(setting, message, tmp_path):
    (tmp_path / "profile.yaml").write_text(f"extends: accurate\n{setting}")
    with pytest.raises(ProfileError, match=message):
        Options.of(read_profile(tmp_path))


def test_other_profiles_never_import_torch():
    code = (
        "import sys, hybridcoref.encoder.training, hybridcoref.resolver as r;"
        "assert r.assemble().encoder is None and 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
