"""The coreference SGML of MUC-6 and MUC-7. It is not XML, and no XML or HTML parser reads it."""

from hybridcoref.corpora.muc.reader import read
from hybridcoref.corpora.muc.writer import HOLDS, write

__all__ = ["HOLDS", "read", "write"]
