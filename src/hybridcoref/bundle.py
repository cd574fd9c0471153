"""All that a resolver is built from, as data that another process or machine can build it from."""

import io
import json
import os
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

from hybridcoref.analysis.thesaurus import FILE as THESAURUS_FILE
from hybridcoref.archives import DAMAGE, check_size
from hybridcoref.errors import ProfileError
from hybridcoref.files import SHIPPED_RULES
from hybridcoref.language.compiler import RuleSource, RuleText
from hybridcoref.profile import SHIPPED, Profile

VERSION = 1
_MANIFEST = "manifest.json"
_SHIPPED = {"rules": SHIPPED_RULES.resolve(), "profiles": SHIPPED.resolve()}


@dataclass(frozen=True)
class Bundle:
    """The user's files are copied, with their places relative to each other. Ours are named."""

    files: dict[str, bytes]

    @classmethod
    def of(cls, profile: Profile, rules: Sequence[RuleSource], read: Iterable[Path]) -> Bundle:
        thesaurus = [Path(profile.thesaurus, THESAURUS_FILE)] if profile.thesaurus else []
        named = [value for value in vars(profile).values() if isinstance(value, Path)]
        paths = [path.resolve() for path in (*named, *thesaurus, *read)]
        paths += [rule.path.resolve() for rule in rules if isinstance(rule, RuleText)]
        own = [path for path in paths if not _shipped_as(path)]
        top = Path(os.path.commonpath([p.parent.relative_to(p.anchor) for p in own] or [Path()]))

        def name(path: Path) -> str:
            path = path.resolve()
            below = path.relative_to(path.anchor)
            return _shipped_as(path) or f"own/{below.relative_to(top).as_posix()}"

        def stored(value: Any) -> Any:
            if isinstance(value, RuleText):
                return {"path": name(value.path), "text": value.text}
            if isinstance(value, Path):
                return {"path": name(value)}
            return list(map(stored, value)) if isinstance(value, list) else {"value": value}

        # `rules` holds the profile's added rules too.
        settings = vars(profile) | {"added_rules": [], "thesaurus": thesaurus}
        manifest = {
            "version": VERSION,
            "release": release(),
            "profile": {key: stored(value) for key, value in settings.items()},
            "rules": stored(list(rules)),
        }
        files = {name(path): path.read_bytes() for path in own if path.is_file()}
        return cls({_MANIFEST: json.dumps(manifest).encode(), **files})

    def to_bytes(self) -> bytes:
        with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
            for name, content in self.files.items():
                archive.writestr(zipfile.ZipInfo(name), content)  # undated, so always the same
        return data.getvalue()


def release() -> str:
    return metadata.version("hybridcoref")


def unpack(data: bytes, folder: Path) -> tuple[Profile, list[RuleSource]]:
    """Write a bundle's files into a folder, and return the profile and the rules to add to it."""

    def restored(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(restored, value))
        if "path" not in value:
            return value["value"]
        home, _, name = value["path"].partition("/")
        root = _SHIPPED.get(home, folder.resolve() / "own")
        if not (path := (root / name).resolve()).is_relative_to(root):
            raise ValueError(name)
        if "text" not in value:
            return path
        if home not in _SHIPPED:
            path.parent.mkdir(parents=True, exist_ok=True)  # its includes are found from here
        return RuleText(value["text"], path)

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_size(archive, "the saved resolver")
            manifest = json.loads(archive.read(_MANIFEST))
            if manifest["version"] > VERSION:
                newer = f"format {manifest['version']}, which is newer than {VERSION}"
                raise ProfileError(f"the saved resolver has {newer}. Upgrade hybridcoref")
            archive.extractall(folder)
        settings = {key: restored(value) for key, value in manifest["profile"].items()}
        settings["thesaurus"] = "".join(str(file.parent) for file in settings["thesaurus"])
        profile, rules = Profile(**settings), restored(manifest["rules"])
        # A name given as a plain value could be that of any file, whose lines an error would quote.
        files = profile.model, profile.adapters, *profile.rules, *profile.added_rules, *rules
        if not all(isinstance(file, Path | RuleText) for file in files):
            raise ValueError("a file lies outside the bundle")
        return profile, rules
    except DAMAGE:
        raise ProfileError("the saved resolver is damaged. Save it again") from None


def _shipped_as(path: Path) -> str | None:
    for home, root in _SHIPPED.items():
        if path.is_relative_to(root):
            return f"{home}/{path.relative_to(root).as_posix()}"
    return None
