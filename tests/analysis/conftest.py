import pytest

from hybridcoref.analysis.pipeline import load_pipeline


@pytest.fixture(scope="session")
def nlp():
    return load_pipeline()
