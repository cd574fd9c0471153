"""From words to the encoder's vectors."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from parses import parse

from hybridcoref.encoder.options import Shape
from hybridcoref.encoder.windows import CONTEXT, WINDOW, Subwords, Windows


@pytest.fixture(scope="module")
def network(base):
    from hybridcoref.encoder.network import Network

    return Network(base, Shape(2, 1, 4))


@given(st.lists(st.integers(1, 900), min_size=1, max_size=12))
def test_windows_hold_each_subword_once_and_fit_the_encoder(sentences):
    ids, starts = np.arange(sum(sentences)), np.cumsum([0, *sentences[:-1]])
    subwords = Subwords(ids, ids, ids, starts)
    windows = subwords.windows(list(subwords.cuts()))
    assert windows.ids[windows.fresh].tolist() == ids.tolist()
    assert max(windows.sizes) <= WINDOW + CONTEXT + 2 <= 512


def test_windows_end_between_sentences():
    ids = np.arange(2000)
    cuts = list(Subwords(ids, ids, ids, ids[::50]).cuts())
    assert all(cut % 50 == 0 for cut in cuts)
    assert min(b - a for a, b in pairwise(cuts)) > WINDOW / 2


def test_each_word_finds_its_own_subwords(network):
    parsed = parse("Zoë/NNP/nsubj/1 met/VBD/ROOT 😀/NN/dobj/1 <s>/NN/dep/1", "", "Omar/NNP/ROOT")
    found = Subwords.of(parsed, network.tokenizer)
    words = [found.ids[a : b + 1].tolist() for a, b in zip(found.firsts, found.lasts, strict=True)]
    assert [network.tokenizer.decode(ids).strip() for ids in words] == parsed.forms


def test_wider_gaps_change_nothing(network):
    parsed = parse("Maria/NNP/nsubj/1 met/VBD/ROOT Omar/NNP/dobj/1")
    shift = np.arange(3)
    spaced = replace(
        parsed, text="Maria\r\nmet  Omar", starts=parsed.starts + shift, ends=parsed.ends + shift
    )
    plain, wide = (Subwords.of(each, network.tokenizer).ids.tolist() for each in (parsed, spaced))
    assert plain == wide


def test_our_layers_agree_with_those_of_transformers(base):
    transformers = pytest.importorskip("transformers")
    import torch

    from hybridcoref.encoder.hardware import Hardware
    from hybridcoref.encoder.transformer import Transformer

    ours = Transformer(base, Shape(2, 1, 4), Hardware(torch.device("cpu"), torch.float32))
    theirs = transformers.RobertaModel.from_pretrained(base, add_pooling_layer=False)
    texts = [0, 40, 50, 60, 2], [0, 70, 2]
    windows = Windows(np.concatenate(texts), [5, 3], np.ones(8, bool))
    expected = [
        theirs(torch.tensor([t]), output_hidden_states=True).hidden_states[2][0] for t in texts
    ]
    torch.testing.assert_close(ours.upper(ours.lower(windows), windows), torch.cat(expected))


@pytest.mark.parametrize("exact", [True, False])
def test_freezing_keeps_the_vectors(exact, base, network):
    import torch

    from hybridcoref.encoder.hardware import Hardware
    from hybridcoref.encoder.transformer import Transformer

    hardware = Hardware(torch.device("cpu"), torch.float32) if exact else network.hardware
    model = Transformer(base, Shape(2, 0, 4), hardware)
    torch.manual_seed(0)
    for weight in model.parameters():
        torch.nn.init.normal_(weight, std=0.2)
    windows = Windows(np.array([0, 40, 50, 2]), [4], np.ones(4, bool))
    before = model.upper(model.lower(windows), windows)
    model.freeze()
    torch.testing.assert_close(
        model.upper(model.lower(windows), windows), before, atol=1e-4 if exact else 0.1, rtol=0
    )


def test_integers_stay_close_though_one_dimension_dwarfs_the_rest(network):
    import torch

    from hybridcoref.encoder.integers import IntegerMap

    if not torch.cpu.get_capabilities().get("avx2"):
        pytest.skip("integers are used on x86 alone")
    torch.manual_seed(0)
    rows, weight, bias = torch.randn(50, 256), torch.randn(64, 256), torch.randn(64)
    rows[:, 7] += 100
    weight[:, 7] /= 10
    found, exact = IntegerMap(weight, bias, rows[:10])(rows), rows @ weight.T + bias
    assert (found - exact).norm() / exact.norm() < 0.04
