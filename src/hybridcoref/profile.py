"""A profile: the YAML file that names the rules, the pipeline, the learner and the linking."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from os import PathLike
from pathlib import Path
from typing import Any, get_origin

from hybridcoref import limits
from hybridcoref.analysis.thesaurus import open_thesaurus
from hybridcoref.errors import InputError, ProfileError
from hybridcoref.files import PACKAGE, SHIPPED_RULES
from hybridcoref.language.compiler import RuleSource, RuleText
from hybridcoref.language.diagnostics import suggestion
from hybridcoref.language.sources import SUFFIX, exists
from hybridcoref.yaml_files import read_yaml

VERSION = 1
RuleFile = str | PathLike[str] | RuleText
SHIPPED = PACKAGE / "profiles"
SETTINGS_FILE, MODEL_FILE, CARD_FILE = "profile.yaml", "model.npz", "MODEL_CARD.md"
ADAPTERS_FILE = "encoder.safetensors"
CHOICES = {
    "learner": ("ranking", "mlp", "maxent", "svm", "tree", "rules", "none"),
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
    scorer: str = ""  # the profile whose scorer it borrows, so that only detectors are trained
    learner: str = "ranking"
    learner_options: dict[str, Any] = field(default_factory=dict)
    sampling: str = "all"
    window: int = 0  # sentences in which antecedents are sought, with the anaphor's; 0 is any
    linking: str = "chains"
    threshold: float = 0.0
    calibration_slope: float = 1.0  # these two correct the log-odds of each link's probability
    calibration_shift: float = 0.0
    rewrite_confidence: float = 0.7  # the least that a replacement needs, unless the user says
    encoder: str = ""  # a pretrained model's name on Hugging Face, or its folder
    encoder_weight: float = 0.5  # its share of each score
    encoder_options: dict[str, Any] = field(default_factory=dict)
    adapters: Path = Path(ADAPTERS_FILE)  # what was trained on top of the encoder
    training_data: list[str] = field(default_factory=list)

    @property
    def sources(self) -> list[RuleSource]:
        """Its rule files, and its window as one more rule."""
        window = f"reject window when anaphor.sentence - antecedent.sentence >= {self.window}"
        return [*self.rules, *[RuleText(window, Path("<window>"))] * (self.window > 0)]

    @property
    def name(self) -> str:
        return self.folder.name if self.folder.parent == SHIPPED else str(self.folder)


_TYPES = {f.name: get_origin(f.type) or f.type for f in fields(Profile) if f.type is not Path}
_TYPES |= {"version": int, "extends": str}
_TYPE_NAMES = {list: "a list of names", dict: "names with values", str: "a name"}
_EXPONENT = re.compile(r"[-+]?[0-9]+(\.[0-9]*)?[eE][-+]?[0-9]+")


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
    if len(within) > limits.INCLUDE_DEPTH:
        raise ProfileError(f"{path}: profiles extend more than {limits.INCLUDE_DEPTH} deep")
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
        settings = {"learner_options": {}, "scorer": ""} | settings
    if path.with_name(MODEL_FILE).exists():
        settings["model"] = path.with_name(MODEL_FILE)
    if "pipeline" in settings and exists(path.parent / settings["pipeline"] / "meta.json"):
        settings["pipeline"] = str(path.parent / settings["pipeline"])
    if settings.get("scorer") and settings["scorer"] not in shipped_names():
        settings["scorer"] = str(_locate(settings["scorer"], path.parent).resolve())
    if settings.get("thesaurus"):
        settings["thesaurus"] = _thesaurus(path.parent / settings["thesaurus"])
    if not inherited.get("encoder") or path.with_name(ADAPTERS_FILE).exists():
        settings["adapters"] = path.with_name(ADAPTERS_FILE)
    if settings.get("encoder") and exists(path.parent / settings["encoder"]):
        settings["encoder"] = str((path.parent / settings["encoder"]).resolve())
    if not 0 <= settings.get("encoder_weight", 0) <= 1:
        raise ProfileError(f"{path}: encoder_weight must be from 0 to 1")
    settings["folder"] = path.parent
    return Profile(**inherited | settings)


def rule_sources(profile: Profile, rules: Iterable[RuleFile] | RuleFile) -> list[RuleSource]:
    """The added rules. A file takes the place of the profile's added file of the same name."""
    given = [rules] if isinstance(rules, str | PathLike | RuleText) else rules
    sources = [source if isinstance(source, RuleText) else Path(source) for source in given]
    names = {source.name for source in sources if isinstance(source, Path)}
    return [*(path for path in profile.added_rules if path.name not in names), *sources]


def with_thesaurus(profile: Profile, folder: str | Path | None) -> Profile:
    return profile if folder is None else replace(profile, thesaurus=_thesaurus(Path(folder)))


def _thesaurus(folder: Path) -> str:
    return str(open_thesaurus(folder).path.parent.resolve())


def _locate(name: str | Path, beside: Path) -> Path:
    if isinstance(name, str) and name in shipped_names():
        return SHIPPED / name / SETTINGS_FILE
    path = beside / name
    if not exists(path):
        hint = suggestion(str(name), shipped_names()) or "."
        choices = f"Give one of {', '.join(shipped_names())}, or a profile's folder"
        raise ProfileError(f"there is no profile {name}{hint} {choices}")
    if path.is_dir() and not exists(path / SETTINGS_FILE):
        raise ProfileError(f"{path}: is no profile, since it has no {SETTINGS_FILE}")
    return path / SETTINGS_FILE if path.is_dir() else path


def _settings(path: Path) -> dict[str, Any]:
    try:
        found = read_yaml(path, limits.PROFILE_BYTES)
    except InputError as error:
        raise ProfileError(str(error)) from None
    if not isinstance(found, dict):
        raise ProfileError(f"{path}: expected settings, such as 'extends: default'")
    given = {str(key).lower(): value for key, value in found.items() if value is not None}
    if isinstance(version := given.get("version"), int) and version > VERSION:
        raise ProfileError(f"{path}: format {version} is newer than {VERSION}. Upgrade hybridcoref")
    # Messages quote settings, which must never be the contents of some unrelated file.
    if not any(suggestion(key, ["rules", "extends"]) for key in given):
        raise ProfileError(f"{path}: needs rules, or a profile that it extends")
    return {key: _checked(key, value, path) for key, value in given.items()}


def _checked(key: str, value: Any, path: Path) -> Any:
    if key not in _TYPES:
        raise ProfileError(f"{path}: there is no setting {key}{suggestion(key, _TYPES)}")
    wanted: Any = _TYPES[key]
    if wanted is float:
        if type(value := _numeric(value)) not in (int, float) or not abs(value) < 1e9:
            raise ProfileError(f"{path}: {key} must be a number from -999999999 to 999999999")
        return float(value)
    value = [value] if wanted is list and type(value) is str else value
    if type(value) is not wanted or (wanted is list and not all(type(v) is str for v in value)):
        raise ProfileError(f"{path}: {key} must be {_TYPE_NAMES.get(wanted, 'a number')}")
    if key in CHOICES and (value := value.lower()) not in CHOICES[key]:
        raise ProfileError(f"{path}: {key} must be one of {', '.join(CHOICES[key])}")
    return {str(k): _numeric(v) for k, v in value.items()} if wanted is dict else value


def _numeric(value: Any) -> Any:
    """PyYAML reads 1e-3 as a string."""
    return float(value) if isinstance(value, str) and _EXPONENT.fullmatch(value) else value


def _rule_file(name: str, profile: Path, library: Path) -> Path:
    for path in (profile.parent / name, library / name):
        if exists(path) and path.resolve().suffix.lower() == SUFFIX:
            return path
    raise ProfileError(f"{profile}: there is no {SUFFIX} file {name} beside it, or shipped")
