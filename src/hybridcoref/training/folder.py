"""Writes a trained model as a folder that works as a profile."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from hybridcoref.errors import InputError
from hybridcoref.files import SHIPPED_RULES, refuse_overwriting, replacing, write_text
from hybridcoref.profile import CARD_FILE, MODEL_FILE, SETTINGS_FILE, VERSION, Profile
from hybridcoref.resolver import Resolver


def check_output(folder: Path) -> None:
    """Before the long work, and not after it."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: is a file. --output names the folder for the model")


def write_folder(trained: Resolver, added: Sequence[Path], folder: Path, data: list[str]) -> None:
    """A profile that is trained into its own folder gets only a new model."""
    profile = trained.profile
    if profile.folder.resolve() != folder.resolve() or list(added) != profile.added_rules:
        places = _copy_rules(trained.program.files, folder)
        settings = _settings(profile, data) | {
            key: [places[path.resolve()] for path in paths]
            for key, paths in (("rules", profile.rules), ("added_rules", added))
        }
        write_text(folder / CARD_FILE, _card(trained, data))
        write_text(
            folder / SETTINGS_FILE, yaml.safe_dump(settings, sort_keys=False, allow_unicode=True)
        )
    trained.model.save(folder / MODEL_FILE)


def _copy_rules(files: Sequence[Path], folder: Path) -> dict[Path, str]:
    """Copy the user's rules and lists, in their own layout. Gives what to call each file."""
    homes = [SHIPPED_RULES.resolve(), folder.resolve()]
    places = {f: f.relative_to(h) for h in homes for f in files if f.is_relative_to(h)}
    outside = [file for file in files if file not in places]
    for file in outside:
        places[file] = "rules" / file.relative_to(os.path.commonpath([f.parent for f in outside]))
    refuse_overwriting((folder / places[file] for file in outside), files)
    for file in outside:
        with replacing(folder / places[file]) as scratch:
            shutil.copyfile(file, scratch)
    return {file: place.as_posix() for file, place in places.items()}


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
