"""Finding and loading the spaCy pipeline. spaCy is slow to import, so only loading imports it."""

import hashlib
from importlib import metadata, util
from pathlib import Path
from typing import Any

lazy import spacy
lazy from spacy.language import Language

from hybridcoref import files
from hybridcoref.analysis.fetch import STOCK, VERSION, cached_model
from hybridcoref.errors import PipelineError
lazy from hybridcoref.analysis.speedup import speed_up


def stock_model() -> str:
    """What `spacy.load` takes to load the stock model, which is fetched if need be."""
    return STOCK if util.find_spec(STOCK) else str(cached_model(files.cache_folder()))


def load_pipeline(name: str = STOCK) -> Language:
    """Our own copy of the stock model, or the user's pipeline of that name or path, as it is."""
    if name != STOCK:
        _check_package(name)
        nlp = _load(name, "Give the name of an installed pipeline, or the folder of a saved one")
        check_pipeline(nlp, name)
        return nlp
    nlp = _load(stock_model(), "Remove it, and it is fetched again", exclude=("senter",))
    if nlp.meta["version"] == VERSION:  # another release may be built from other layers
        speed_up(nlp)
    return nlp


def _check_package(name: str) -> None:
    """spaCy imports whatever installed package has the name, which may come from a stranger."""
    try:
        groups = metadata.distribution(name).entry_points.groups
    except metadata.PackageNotFoundError, ValueError:
        return
    if "spacy_models" not in groups:
        raise PipelineError(f"{name}: this installed package is no spaCy pipeline")


def check_pipeline(nlp: Language, name: str) -> None:
    if nlp.lang != "en":
        raise PipelineError(
            f"{name}: this spaCy pipeline is for the language {nlp.lang!r}. "
            f"Use an English one, such as {STOCK}"
        )
    if not any("token.dep" in nlp.get_pipe_meta(pipe).assigns for pipe in nlp.pipe_names):
        raise PipelineError(
            f"{name}: this spaCy pipeline has no parser. Use one that has, such as {STOCK}"
        )


def pipeline_version(name: str = STOCK) -> str:
    """A string that changes when the pipeline's parses may. Nothing is fetched or loaded."""
    try:
        version = metadata.version(name)
    except metadata.PackageNotFoundError, ValueError:
        version = VERSION if name == STOCK else _fingerprint(Path(name))
    return f"{name} {version}, spacy {metadata.version('spacy')}"


def _fingerprint(folder: Path) -> str:
    """A pipeline that is trained again often keeps its version number, so look at its files."""
    if not (folder / "meta.json").is_file():
        raise PipelineError(f"{folder}: is not an installed spaCy pipeline, or the folder of one")
    stamps = [(path.stat().st_size, path.stat().st_mtime_ns) for path in files.files_below(folder)]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]


def _check_config(config: Any) -> None:
    """A saved pipeline is complete. One that loads others could name any package."""
    loaded = {name: section for name, section in config.items() if name != "initialize"}
    sourced = any("source" in component for component in config["components"].values())
    if sourced or "copy_from_base_model" in repr(loaded):
        raise ValueError("its config.cfg loads other pipelines")


def _load(source: str, advice: str, exclude: tuple[str, ...] = ()) -> Language:
    try:
        if (config := Path(source, "config.cfg")).is_file():
            _check_config(spacy.util.load_config(config, interpolate=True))
        return spacy.load(source, exclude=exclude)
    except Exception as error:  # a damaged folder fails in whichever library reads the bad file
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise PipelineError(f"{source}: spaCy cannot load this: {cause}. {advice}") from error
