"""The thesaurus"""

from hybridcoref.analysis.parse import Indexes
from hybridcoref.analysis.thesaurus import Thesaurus, open_thesaurus
from hybridcoref.language.primitives.registry import Numbers, Strings, primitive
from hybridcoref.language.tables import Tables
from hybridcoref.language.values import distinct


def _thesaurus(tables: Tables) -> Thesaurus:
    thesaurus: Thesaurus = tables.kept("thesaurus", lambda: open_thesaurus(tables.thesaurus))
    return thesaurus


def _numbers(tables: Tables, strings: Strings) -> Indexes:
    firsts, rows = distinct(strings)
    words = [word or "" for word in tables.vocabulary.strings(strings[firsts])]
    return _thesaurus(tables).numbers(words).take(rows)


def _measure(name: str, measure: str, summary: str) -> None:
    def look_up(tables: Tables, word: Strings, other: Strings) -> Numbers:
        return _thesaurus(tables).values(measure, _numbers(tables, word), _numbers(tables, other))

    look_up.__doc__ = summary
    primitive(name)(look_up)


_measure("lin_similarity", "lin", "How alike two nouns' grammatical contexts are, from 0 to 1.")
_measure("rff_similarity", "rff", "As `lin_similarity`, with Relative Feature Focus weights.")
_measure("pl_association", "pl", "How alike the words near two nouns are, from 0 to 1.")
_measure("they_mi", "they", 'The mutual information of "the WORD" and the other noun before it.')
_measure("they_g2", "they_g2", "As `they_mi`, with the log-likelihood statistic.")
_measure("isa_score", "isa", "How surely patterns call the word a kind of the other, from 0 to 1.")


@primitive()
def similarity_rank(tables: Tables, word: Strings, other: Strings) -> Numbers:
    """The other's place among the word's 100 nearest by `lin_similarity`, from 1, or unknown."""
    return _thesaurus(tables).ranks("lin", _numbers(tables, word), _numbers(tables, other))
