"""Compiles the files that `check` and `test` are given, each on top of the right profile."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from hybridcoref.errors import InputError
from hybridcoref.files import SHIPPED_RULES, files_below
from hybridcoref.language.compiler import compile_rules
from hybridcoref.language.program import Program, Rule
from hybridcoref.language.sources import SUFFIX, Reader
from hybridcoref.profile import Profile, read_profile, rule_sources, shipped_names, with_thesaurus
from hybridcoref.scoring.archive import read_learned
lazy from hybridcoref.resolver import Resolver, assemble


@dataclass(frozen=True)
class RuleSet:
    profile: Profile
    files: list[Path]
    library: Path

    def compile(self) -> Program:
        added = rule_sources(self.profile, self.files)
        trained = self.profile.model.exists()
        lists = read_learned(self.profile.model) if trained else {}
        return compile_rules(
            self.profile.sources, added, lists, self.library, self.profile.thesaurus
        )

    def resolver(self, program: Program) -> Resolver:
        """The profile's model, under the compiled rules."""
        return replace(assemble(self.profile), program=program)

    def own_rules(self, program: Program) -> list[Rule]:
        """Those that stand in the given files, or in what an added one includes."""
        files = {path.resolve() for path in self.files}
        return [r for r in program.rules if r.added or r.place.source.path.resolve() in files]


def rule_sets(
    paths: Sequence[Path], profile: str | None = None, thesaurus: Path | None = None
) -> list[RuleSet]:
    """A file that a shipped profile includes goes with that profile, and any other with default."""
    files = [file for path in paths for file in _rule_files(path)]
    library = _library_of(files[0])
    sets, left = [], files
    for name in [] if profile else shipped_names():
        shipped = read_profile(name, library)
        included = _included_by(shipped.rules, library) if left else set()
        if own := [file for file in left if file.resolve() in included]:
            sets.append(RuleSet(shipped, own, library))
            left = [file for file in left if file not in own]
        if not any(file.resolve().is_relative_to(library.resolve()) for file in left):
            break
    if left:
        parts = set().union(*(_included_by([file], library) - {file.resolve()} for file in left))
        left.sort(key=lambda file: file.resolve() in parts)  # so that their includers bring them in
        sets.append(RuleSet(read_profile(profile or "default", library), left, library))
    return [replace(one, profile=with_thesaurus(one.profile, thesaurus)) for one in sets]


def _rule_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [file for file in files_below(path) if file.suffix.lower() == SUFFIX]
    if not files:
        raise InputError(f"{path}: holds no {SUFFIX} file")
    return files


def _library_of(file: Path) -> Path:
    """A copy of the shipped rules stands in for them, so that edits to it are what is tested."""
    copies = (folder for folder in file.resolve().parents if (folder / "default.rules").exists())
    return next((folder for folder in copies if (folder / "english.rules").exists()), SHIPPED_RULES)


def _included_by(files: Sequence[Path], library: Path) -> set[Path]:
    reader = Reader(library)
    for file in files:
        with suppress(InputError):  # compiling reports it
            list(reader.read(file, 0))
    return {path for path, whole in reader.files.items() if whole}
