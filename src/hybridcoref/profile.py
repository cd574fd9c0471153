"""A profile: the YAML file that names the rules, the pipeline, the learner and the linking."""

from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, get_origin

import yaml

from hybridcoref import limits
from hybridcoref.analysis.thesaurus import open_thesaurus
from hybridcoref.errors import InputError, ProfileError
from hybridcoref.files import PACKAGE, SHIPPED_RULES
from hybridcoref.language.diagnostics import suggestion
from hybridcoref.language.sources import SUFFIX, limited_text

VERSION = 1
SHIPPED = PACKAGE / "profiles"
SETTINGS_FILE, MODEL_FILE, CARD_FILE = "profile.yaml", "model.npz", "MODEL_CARD.md"
CHOICES = {
    "learner": ("ranking", "mlp", "maxent", "svm", "tree", "none"),
    "sampling": ("all", "soon"),
    "linking": ("chains", "best", "closest"),
}


@dataclass(frozen=True)
class Profile:
    folder: Path
    model: Path
    rules: list[Path] = field(default_factory=list)
    added_rules: list[Path] = field(default_factory=list)  # these have the force of a user's
    pipeline: str = "en_core_web_sm"
    thesaurus: str = ""  # its folder, or empty for the shipped one
    learner: str = "ranking"
    learner_options: dict[str, Any] = field(default_factory=dict)
    sampling: str = "all"
    linking: str = "chains"
    threshold: float = 0.0
    training_data: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.folder.name if self.folder.parent == SHIPPED else str(self.folder)


_TYPES = {f.name: get_origin(f.type) or f.type for f in fields(Profile) if f.type is not Path}
_TYPES |= {"version": int, "extends": str}
_TYPE_NAMES = {list: "a list of names", dict: "names with values", str: "a name"}


def shipped_names() -> list[str]:
    names = sorted(path.parent.name for path in SHIPPED.glob(f"*/{SETTINGS_FILE}"))
    return sorted(names, key=lambda name: name != "default")


def read_profile(
    name: str | Path, library: Path = SHIPPED_RULES, within: tuple[Path, ...] = ()
) -> Profile:
    """A shipped profile by its name, or any by its folder or YAML file."""
    path = _locate(name, within[-1].parent if within else Path())
    if path.resolve() in [outer.resolve() for outer in within]:
        raise ProfileError(f"{path}: extends itself")
    settings = _settings(path)
    settings.pop("version", None)
    inherited: dict[str, Any] = {"added_rules": [], "model": path.with_name(MODEL_FILE)}
    if "extends" in settings:
        inherited = vars(read_profile(settings.pop("extends"), library, (*within, path)))
    elif not settings.get("rules"):
        raise ProfileError(f"{path}: needs rules, or a profile that it extends")
    for key in ("rules", "added_rules"):
        if key in settings:
            settings[key] = [_rule_file(file, path, library) for file in settings[key]]
    settings["added_rules"] = inherited["added_rules"] + settings.get("added_rules", [])
    if "learner" in settings:
        settings.setdefault("learner_options", {})
    if path.with_name(MODEL_FILE).exists():
        settings["model"] = path.with_name(MODEL_FILE)
    if "pipeline" in settings and (path.parent / settings["pipeline"]).is_dir():
        settings["pipeline"] = str(path.parent / settings["pipeline"])
    if settings.get("thesaurus"):
        settings["thesaurus"] = _thesaurus(path.parent / settings["thesaurus"])
    settings["folder"] = path.parent
    return Profile(**inherited | settings)


def with_thesaurus(profile: Profile, folder: str | Path | None) -> Profile:
    return profile if folder is None else replace(profile, thesaurus=_thesaurus(Path(folder)))


def _thesaurus(folder: Path) -> str:
    return str(open_thesaurus(folder).path.parent.resolve())


def _locate(name: str | Path, beside: Path) -> Path:
    if isinstance(name, str) and name in shipped_names():
        return SHIPPED / name / SETTINGS_FILE
    path = beside / name
    if path.is_dir() and not (path / SETTINGS_FILE).exists():
        raise ProfileError(f"{path}: is no profile, since it has no {SETTINGS_FILE}")
    if not path.exists():
        hint = suggestion(str(name), shipped_names()) or "."
        choices = f"Give one of {', '.join(shipped_names())}, or a profile's folder"
        raise ProfileError(f"there is no profile {name}{hint} {choices}")
    return path / SETTINGS_FILE if path.is_dir() else path


def _settings(path: Path) -> dict[str, Any]:
    try:
        settings = yaml.safe_load(limited_text(path, limits.PROFILE_BYTES))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ProfileError(f"{path}:{line}: not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, RecursionError, ValueError):
        raise ProfileError(f"{path}: not valid YAML") from None
    except InputError as error:
        raise ProfileError(str(error)) from None
    if not isinstance(settings, dict):
        raise ProfileError(f"{path}: expected settings, such as 'extends: default'")
    if isinstance(version := settings.get("version"), int) and version > VERSION:
        raise ProfileError(f"{path}: format {version} is newer than {VERSION}. Upgrade hybridcoref")
    given = {str(key).lower(): value for key, value in settings.items() if value is not None}
    return {key: _checked(key, value, path) for key, value in given.items()}


def _checked(key: str, value: Any, path: Path) -> Any:
    if key not in _TYPES:
        raise ProfileError(f"{path}: there is no setting {key}{suggestion(key, _TYPES)}")
    wanted: Any = _TYPES[key]
    if (wanted, type(value)) in ((list, str), (float, int)):
        value = [value] if wanted is list else float(value)
    if type(value) is not wanted or (wanted is list and not all(type(v) is str for v in value)):
        raise ProfileError(f"{path}: {key} must be {_TYPE_NAMES.get(wanted, 'a number')}")
    if key in CHOICES and (value := value.lower()) not in CHOICES[key]:
        raise ProfileError(f"{path}: {key} must be one of {', '.join(CHOICES[key])}")
    return value


def _rule_file(name: str, profile: Path, library: Path) -> Path:
    for path in (profile.parent / name, library / name):
        if path.exists() and path.resolve().suffix.lower() == SUFFIX:
            return path
    raise ProfileError(f"{profile}: there is no {SUFFIX} file {name} beside it, or shipped")
