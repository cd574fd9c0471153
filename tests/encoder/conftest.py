import json
from itertools import product

import pytest
from parses import parse

from hybridcoref.document import Chain, Document, Mention

RULES = """
markable noun when word.pos in ["PROPN", "PRON"]
consider near nearest 6
feature distance = anaphor.sentence - antecedent.sentence
"""
WIDTH, LAYERS = 32, 3


MERGES = 19  # the kept file of format 1 was trained on a model of this size


def write_tokenizer(path):
    """Byte-level BPE as in GPT-2, where a byte that does not print is moved past 255."""
    printing = [*range(33, 127), *range(161, 173), *range(174, 256)]
    letters = [*map(chr, printing), *map(chr, range(256, 512 - len(printing)))]
    words = ["ĠMaria", "Ġmet", "ĠOmar", "ĠShe", "Ġleft", "ĠHe"]
    merges = [[word[:n], word[n]] for word in words for n in range(1, len(word))][:MERGES]
    entries = ["<s>", "<pad>", "</s>", *letters, *map("".join, merges)]
    level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
    model = {"type": "BPE", "vocab": {e: n for n, e in enumerate(entries)}, "merges": merges}
    parts = {"pre_tokenizer": level, "decoder": level, "model": model, "added_tokens": []}
    path.write_text(json.dumps({"version": "1.0", **parts}))
    return len(entries)


def write_base(folder, seed=0):
    """A RoBERTa model with random weights, and a tokenizer that knows little more than letters."""
    import torch
    from safetensors.torch import save_file

    folder.mkdir()
    size = write_tokenizer(folder / "tokenizer.json")
    config = {
        "model_type": "roberta",
        "vocab_size": size,
        "hidden_size": WIDTH,
        "intermediate_size": WIDTH,
        "num_hidden_layers": LAYERS,
        "num_attention_heads": 2,
        "max_position_embeddings": 514,
        "type_vocab_size": 1,
        "layer_norm_eps": 1e-5,
        "pad_token_id": 1,
    }
    (folder / "config.json").write_text(json.dumps(config))
    rows = {"word": config["vocab_size"], "position": 514, "token_type": 1}
    shapes = {f"embeddings.{name}_embeddings.weight": (n, WIDTH) for name, n in rows.items()}
    shapes |= {f"embeddings.LayerNorm.{kind}": (WIDTH,) for kind in ("weight", "bias")}
    roles = [f"attention.self.{role}" for role in ("query", "key", "value")]
    dense = [*roles, "attention.output.dense", "intermediate.dense", "output.dense"]
    for n, part in product(
        range(LAYERS), [*dense, "attention.output.LayerNorm", "output.LayerNorm"]
    ):
        shapes[f"encoder.layer.{n}.{part}.weight"] = (WIDTH,) * (1 + (part in dense))
        shapes[f"encoder.layer.{n}.{part}.bias"] = (WIDTH,)
    random = torch.Generator().manual_seed(seed)
    weights = {
        f"roberta.{name}": 0.1 * torch.randn(shape, generator=random) + ("Norm.weight" in name)
        for name, shape in shapes.items()
    }
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    return folder


@pytest.fixture(scope="session")
def make_base():
    pytest.importorskip("torch", reason="needs the accurate extra")
    return write_base


@pytest.fixture(scope="session")
def base(make_base, tmp_path_factory):
    return make_base(tmp_path_factory.mktemp("encoder") / "base")


def make_story(first, second, pronoun, times=1):
    """ "She" is Maria and "He" is Omar, which no feature of RULES can tell."""
    meeting = f"{first}/NNP/nsubj/1 met/VBD/ROOT {second}/NNP/dobj/1 ././punct/1"
    parsed = parse(*[meeting, f"{pronoun}/PRP/nsubj/1 left/VBD/ROOT ././punct/1"] * times)
    words = [
        Mention(*w)
        for w in zip(parsed.starts.tolist(), parsed.ends.tolist(), parsed.forms, strict=True)
    ]
    people = ("Maria", "She"), ("Omar", "He")
    chains = (Chain(tuple(w for w in words if w.text in person)) for person in people)
    return Document(parsed.text, tuple(chains)), parsed


@pytest.fixture(scope="session")
def story():
    return make_story


@pytest.fixture(scope="session")
def stories():
    orders = ("Maria", "Omar"), ("Omar", "Maria")
    return [make_story(*names, pronoun) for names in orders for pronoun in ("She", "He")]


@pytest.fixture(scope="session")
def write_profile():
    def write(folder, **settings):
        folder.mkdir(exist_ok=True)
        (folder / "own.rules").write_text(RULES)
        options = {"layers": 2, "adapted_layers": 1, "rank": 4, "epochs": 20}
        options |= settings.pop("encoder_options", {})
        settings = {
            "rules": ["own.rules"],
            "learner": "none",
            "encoder_options": options,
        } | settings
        (folder / "profile.yaml").write_text(json.dumps(settings, default=str))
        return folder

    return write


@pytest.fixture(scope="session")
def train():
    def train(folder, *corpora, progress=lambda items, description: iter(items)):
        from hybridcoref.encoder.training import EncoderTrainer
        from hybridcoref.profile import read_profile
        from hybridcoref.resolver import assemble

        trainer = EncoderTrainer(read_profile(folder), len(corpora), progress)
        trainer.train(assemble(folder).program, corpora, folder)
        return folder

    return train


@pytest.fixture(scope="session")
def trained(base, stories, write_profile, train, tmp_path_factory):
    """A profile whose scores are the encoder's alone."""
    folder = write_profile(tmp_path_factory.mktemp("trained"), encoder=base, encoder_weight=1)
    return train(folder, stories)
