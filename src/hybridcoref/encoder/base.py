"""Finds the pretrained encoder and the libraries that run it, or says how to get them."""

import logging
from importlib import util
from pathlib import Path

lazy from huggingface_hub import hf_hub_download

from hybridcoref.analysis.fetch import is_offline
from hybridcoref.errors import PipelineError
from hybridcoref.files import cache_folder
from hybridcoref.profile import Profile

LIBRARIES = ("torch", "tokenizers", "safetensors", "huggingface_hub")
FILES = CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"

logger = logging.getLogger("hybridcoref")


def base_folder(profile: Profile, home: Path | None = None) -> Path:
    """The folder that the profile names, or else a copy below `home`, fetched if need be."""
    if missing := [name for name in LIBRARIES if not util.find_spec(name)]:
        raise PipelineError(
            f"The profile {profile.name} needs {', '.join(missing)}. "
            "Run: pip install 'hybridcoref[accurate]'"
        )
    if (folder := Path(profile.encoder)).is_absolute():
        if lacking := _lacking(folder):
            raise PipelineError(f"{folder}: is no encoder's folder: it lacks {', '.join(lacking)}")
        return folder
    folder = (home or cache_folder()) / "encoders" / profile.encoder.replace("/", "--")
    if _lacking(folder):
        _fetch(profile, folder)
    return folder


def _lacking(folder: Path) -> list[str]:
    return [name for name in FILES if not (folder / name).is_file()]


def _fetch(profile: Profile, folder: Path) -> None:
    """The client gives a file its name only when it is whole."""
    advice = (
        f"Run `hybridcoref download --profile {profile.name} --to DIR` on a machine that is "
        "online, and set HYBRIDCOREF_HOME to a copy of DIR"
    )
    if is_offline():
        cause = f"is not in {folder.parent}, and HYBRIDCOREF_OFFLINE forbids fetching it"
        raise PipelineError(f"The encoder {profile.encoder} {cause}. {advice}")
    logger.info(
        "Fetching %s from Hugging Face into %s. This happens once.", profile.encoder, folder
    )
    try:
        for name in _lacking(folder):
            hf_hub_download(profile.encoder, name, local_dir=folder)
    except Exception as error:  # which HTTP library's errors come through depends on the release
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise PipelineError(
            f"The encoder {profile.encoder} could not be fetched: {cause}. {advice}"
        ) from None
