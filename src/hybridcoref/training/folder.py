"""Writes a trained model as a folder that works as a profile."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from hybridcoref.errors import InputError
from hybridcoref.files import SHIPPED_RULES, refuse_overwriting, write_files
from hybridcoref.language.sources import exists
from hybridcoref.profile import CARD_FILE, MODEL_FILE, SETTINGS_FILE, VERSION, Profile, read_profile
from hybridcoref.resolver import Resolver
from hybridcoref.training.learned_rules import RULES_FILE, rule_file


def check_output(folder: Path) -> None:
    """Before the long work, and not after it."""
    nearest = next(path for path in (folder, *folder.resolve().parents) if exists(path))
    if not nearest.is_dir():
        raise InputError(f"{nearest}: is a file. --output names the folder for the model")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"{nearest}: cannot be written. Choose another --output")


def write_folder(trained: Resolver, added: Sequence[Path], folder: Path, data: list[str]) -> None:
    """A profile that is trained into its own folder gets only a new model."""
    model = replace(trained.model, scorers=()) if trained.profile.scorer else trained.model
    files = {folder / MODEL_FILE: model.to_bytes()}
    if not _is_described(trained.profile, added, folder):
        files |= _description(trained, added, folder, data)
    if trained.profile.learner == "rules" and trained.model.final:
        files[folder / RULES_FILE] = rule_file(trained.model.final).encode()
    write_files(files)


def _is_described(profile: Profile, added: Sequence[Path], folder: Path) -> bool:
    """Whether the folder is the profile's own, and no option has changed what it says."""
    if profile.folder.resolve() != folder.resolve() or not exists(folder / SETTINGS_FILE):
        return False
    return read_profile(profile.folder) == replace(profile, added_rules=list(added))


def _description(
    trained: Resolver, added: Sequence[Path], folder: Path, data: list[str]
) -> dict[Path, bytes]:
    """The settings, the card, and copies of the user's rules and lists."""
    places, outside = _places(trained.program.files, folder)
    files = {folder / places[file]: file.read_bytes() for file in outside}
    refuse_overwriting(files, trained.program.files)
    settings = _settings(trained.profile, data) | {
        key: [places[path.resolve()].as_posix() for path in paths]
        for key, paths in (("rules", trained.profile.rules), ("added_rules", added))
    }
    text = yaml.safe_dump(settings, sort_keys=False, allow_unicode=True)
    card = _card(trained, data).encode(errors="backslashreplace")  # a path may be any bytes
    return files | {folder / SETTINGS_FILE: text.encode(), folder / CARD_FILE: card}


def _places(files: Sequence[Path], folder: Path) -> tuple[dict[Path, Path], list[Path]]:
    """What the folder calls each file, and those that it needs copies of, in their own layout."""
    homes = [SHIPPED_RULES.resolve(), folder.resolve()]
    places = {f: f.relative_to(h) for h in homes for f in files if f.is_relative_to(h)}
    outside = [file for file in files if file not in places]
    for file in outside:
        places[file] = "rules" / file.relative_to(os.path.commonpath([f.parent for f in outside]))
    return places, outside


def _settings(profile: Profile, data: list[str]) -> dict[str, Any]:
    settings = {key: value for key, value in vars(profile).items() if not isinstance(value, Path)}
    if Path(profile.pipeline).is_dir():
        settings["pipeline"] = str(Path(profile.pipeline).resolve())
    return {"version": VERSION} | settings | {"training_data": data}


def _card(trained: Resolver, data: list[str]) -> str:
    sources = "".join(f"- {source}\n" for source in data)
    return (
        f"# Model card\n\nThe learner `{trained.profile.learner}` over "
        f"{len(trained.program.features)} features, trained on:\n\n{sources}\n"
        "The model holds frequent words of these texts, and their licences may apply to it.\n"
    )
