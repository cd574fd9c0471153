import shutil
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import DocBin

from hybridcoref import HybridcorefError
from hybridcoref.analysis.pipeline import stock_model

TEXT = "Maria met Omar.  She thanked him."
CLUSTERS = {"coref_clusters_1": ["Maria", "She"], "coref_clusters_2": ["Omar", "him"]}


def clusters(doc):
    return {key: [span.text for span in group] for key, group in doc.spans.items()}


@pytest.fixture(scope="module")
def stock():
    return spacy.load(stock_model(), exclude=["senter"])


@pytest.fixture
def nlp(stock):
    yield stock
    stock.remove_pipe("hybridcoref")


def test_chains_survive_docbin_and_processes(nlp):
    nlp.add_pipe("hybridcoref")
    packed = DocBin(docs=[nlp(TEXT)], store_user_data=True).to_bytes()
    docs = [*DocBin().from_bytes(packed).get_docs(nlp.vocab), *nlp.pipe([TEXT] * 2, n_process=2)]
    assert [clusters(doc) for doc in docs] == [CLUSTERS] * 3
    assert {doc._.coref_resolved for doc in docs} == {"Maria met Omar.  Maria thanked Omar."}
    assert clusters(nlp("")) == {}


def test_a_saved_pipeline_holds_the_users_rules_and_needs_no_import(nlp, own_rules):
    nlp.add_pipe("hybridcoref", config={"rules": [str(own_rules)], "span_cluster_prefix": "c"})
    nlp.to_disk("saved")
    shutil.rmtree(own_rules.parent)
    code = "import spacy; d = spacy.load('saved')('Big Blue grew. IBM hired.'); print(d.spans)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "{'c_1': [Big Blue, IBM]}\n", done.stderr


def test_a_doc_without_tags_is_refused(nlp):
    nlp.add_pipe("hybridcoref")
    with pytest.raises(HybridcorefError, match="with a tagger"):
        nlp(TEXT, disable=["tagger", "attribute_ruler", "lemmatizer"])


def test_a_pipeline_that_cannot_serve():
    with pytest.raises(HybridcorefError, match="this pipeline is for 'de'"):
        spacy.blank("de").add_pipe("hybridcoref")
    blank = spacy.blank("en")
    blank.add_pipe("hybridcoref")
    with pytest.raises(HybridcorefError, match="with a parser"):
        blank(TEXT)
