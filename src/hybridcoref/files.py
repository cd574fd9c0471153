"""Reading users' files, writing ours atomically, and finding the shipped and cached ones."""

import os
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from hybridcoref.errors import InputError

PACKAGE = Path(__file__).parent
# A wheel holds rules/ and grammar/ inside the package; a checkout holds them at its top.
_DATA = PACKAGE if (PACKAGE / "rules").is_dir() else PACKAGE.parents[1]
SHIPPED_RULES = _DATA / "rules"
GRAMMAR = _DATA / "grammar" / "rules.lark"
BOM = "\ufeff"


def cache_folder() -> Path:
    return Path(os.environ.get("HYBRIDCOREF_HOME") or user_cache_path("hybridcoref"))


def decode(data: bytes, name: object, encoding: str = "utf-8") -> str:
    """The text of a file, with its line ends as they are and without a byte order mark."""
    try:
        text = data.decode(encoding)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        cause = f"not {encoding} text. If it is text in another encoding, name that with --encoding"
        raise InputError.at(name, line, cause) from None
    except LookupError:
        raise InputError(f"--encoding: there is no text encoding called {encoding!r}") from None
    if "\0" in text:
        raise InputError(f"{name}: a binary file, not text. For UTF-16, give --encoding utf-16")
    return text.removeprefix(BOM)


def read_text(path: Path, encoding: str = "utf-8") -> str:
    try:
        return decode(path.read_bytes(), path, encoding)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def files_below(folder: Path) -> list[Path]:
    """Every file under a folder that is not hidden, in a stable order."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(folder).parts)
    )


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    read = {path.resolve() for path in inputs}
    for path in outputs:
        if path.resolve() in read:
            raise InputError(
                f"{path}: is an input, so it is not overwritten. Choose another output"
            )


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that takes the place of `path` only when the block ends without an error."""
    scratch = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None


def write_files(contents: Mapping[Path, bytes]) -> None:
    """None of the files appears or changes until all are written."""
    with ExitStack() as stack:
        for path, content in contents.items():
            stack.enter_context(replacing(path)).write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_files({path: text.encode()})
