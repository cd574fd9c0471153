"""Making our own copy of the stock model faster, with the same tags, lemmas, parse and names."""

from typing import Any

from spacy.language import Language

from hybridcoref.analysis.attributes import WordAttributes
from hybridcoref.analysis.encoder import fast_encoder
from hybridcoref.analysis.recognizer import Recognizer


def speed_up(nlp: Language) -> None:
    """Afterwards the pipeline only predicts: it cannot be trained or saved."""
    tok2vec = _stock(nlp, "tok2vec")
    tok2vec.model = fast_encoder(tok2vec.model)
    # The lemmatizer searches these lists for every candidate.
    known_lemmas = _stock(nlp, "lemmatizer").lookups.get_table("lemma_index")
    for pos, lemmas in list(known_lemmas.items()):
        known_lemmas[pos] = frozenset(lemmas)
    nlp.add_pipe("hybridcoref_attributes")
    nlp.add_pipe("hybridcoref_recognizer")
    for replaced in ("attribute_ruler", "lemmatizer", "ner"):
        nlp.remove_pipe(replaced)


@Language.factory("hybridcoref_attributes", assigns=["token.pos", "token.lemma"])
def _attributes(nlp: Language, name: str) -> WordAttributes:
    return WordAttributes(_stock(nlp, "attribute_ruler"), _stock(nlp, "lemmatizer"))


@Language.factory("hybridcoref_recognizer", assigns=["doc.ents"])
def _recognizer(nlp: Language, name: str) -> Recognizer:
    return Recognizer(_stock(nlp, "ner"))


def _stock(nlp: Language, name: str) -> Any:
    return nlp.get_pipe(name)
