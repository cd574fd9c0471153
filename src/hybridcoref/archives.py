"""What models, thesauri and saved resolvers share, as zip archives that may be a stranger's."""

import zlib
from zipfile import BadZipFile, ZipFile

from hybridcoref import limits
from hybridcoref.errors import ProfileError

# All that zipfile, NumPy and json raise on bad bytes, and our code on values of the wrong shape.
DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, RuntimeError, MemoryError, OverflowError),
    *(LookupError, ValueError, TypeError, AttributeError),
)


def check_size(archive: ZipFile, name: object) -> None:
    if sum(entry.file_size for entry in archive.infolist()) > limits.MODEL_BYTES:
        raise ProfileError(f"{name}: is past the limit of {limits.MODEL_BYTES:,} bytes, unpacked")
