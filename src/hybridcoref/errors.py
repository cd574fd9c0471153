"""The errors that a user can cause and mend. Each message names the place and the cause."""


class HybridcorefError(Exception):
    """The base of every error that the command line shows without a traceback."""


class InputError(HybridcorefError):
    """A file or an argument cannot be used."""

    @classmethod
    def at(cls, path: object, line: int, cause: str) -> InputError:
        return cls(f"{path}:{line}: {cause}")


class ProfileError(HybridcorefError):
    """A profile or its model is missing or damaged."""


class PipelineError(HybridcorefError):
    """The spaCy pipeline or a pretrained encoder cannot be fetched, loaded or used."""


class TrainingError(HybridcorefError):
    """Nothing can be learned from the corpus."""


class DocumentError(HybridcorefError):
    """One document of many cannot be resolved."""


class ClusterError(HybridcorefError):
    """A Dask cluster cannot be reached or used."""
