"""CoNLL-U with CorefUD's `Entity=` brackets.

The `conllu` library is not used: it keeps neither line numbers nor the lines as they were written.
"""

from hybridcoref.corpora.conllu.reader import read
from hybridcoref.corpora.conllu.writer import HOLDS, write

__all__ = ["HOLDS", "read", "write"]
