"""From the encoder's vectors to the log-odds of each pair against "no antecedent"."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from hybridcoref.encoder.inputs import BUCKETS, MENTION_INPUTS, PAIR_INPUTS

MENTION, MATCH, PAIR = 640, 128, 256  # widths
SPAN = 12  # subwords that go into the mean of a span


class Roles(NamedTuple):
    """Each markable as an anaphor and as an antecedent."""

    anaphor: Tensor
    antecedent: Tensor
    anaphor_match: Tensor
    antecedent_match: Tensor


class Head(nn.Module):
    """It gives a score for each annotation scheme. The first is the one that is wanted."""

    def __init__(self, width: int, schemes: int, dropout: float = 0.0) -> None:
        super().__init__()
        # A few of RoBERTa's dimensions dwarf the rest, so each is standardised.
        self.mean, self.spread = nn.Buffer(torch.zeros(width)), nn.Buffer(torch.ones(width))
        self.dropout = nn.Dropout(dropout)
        self.mention = nn.Linear(4 * width, MENTION)
        self.mention_inputs = Categories(MENTION_INPUTS, MENTION)
        self.roles = nn.Linear(MENTION, 2 * PAIR + 2 * MATCH)
        self.likeness = nn.Linear(2 * width, MATCH, bias=False)
        self.pair_inputs = Categories(PAIR_INPUTS, PAIR)
        self.pair = nn.Linear(2 * MATCH, PAIR)
        self.second = nn.Linear(PAIR, PAIR // 2)
        self.scores = nn.Linear(PAIR // 2, schemes)
        nn.init.constant_(self.scores.bias, -3.0)

    def standardise_by(self, vectors: Tensor) -> None:
        self.mean.copy_(vectors.float().mean(0))
        self.spread.copy_(vectors.float().std(0, correction=0) + 1e-3)

    def mentions(self, vectors: Tensor, places: Tensor, inputs: Tensor) -> Roles:
        """`places` holds the subwords at the ends of each span, and at the ends of its head."""
        first, last, head_first, head_last = places.unbind(1)
        vectors = self.dropout((vectors.float() - self.mean) / self.spread)
        head, span = _mean(vectors, head_first, head_last), _mean(vectors, first, last)
        edges = vectors.index_select(0, first), vectors.index_select(0, last)
        mention = self.mention(torch.cat([head, span, *edges], 1))
        mention = self.dropout(functional.gelu(mention + self.mention_inputs(inputs)))
        roles = self.roles(mention).float()
        anaphor, antecedent, asks, offers = roles.split([PAIR, PAIR, MATCH, MATCH], 1)
        likeness = self.likeness(torch.cat([head, span], 1)).float()
        return Roles(
            anaphor.contiguous(),
            antecedent.contiguous(),
            torch.cat([asks, likeness], 1),
            torch.cat([offers, likeness], 1),
        )

    def pairs(self, roles: Roles, anaphors: Tensor, antecedents: Tensor, inputs: Tensor) -> Tensor:
        match = roles.anaphor_match.index_select(0, anaphors)
        match = match * roles.antecedent_match.index_select(0, antecedents)
        hidden = roles.anaphor.index_select(0, anaphors) + self.pair(match)
        hidden = hidden + roles.antecedent.index_select(0, antecedents) + self.pair_inputs(inputs)
        scores: Tensor = self.scores(self.second(hidden.relu()).relu()).float()
        return scores + match[:, :MATCH].sum(1, keepdim=True) * MATCH**-0.5


class Categories(nn.Linear):
    """The sum of a vector for each category in a row. A dense product is the fastest way."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__(inputs * BUCKETS, width, bias=False)
        nn.init.normal_(self.weight, std=0.15)

    def forward(self, input: Tensor) -> Tensor:
        rows = self.weight.new_zeros(len(input), self.in_features).scatter_(1, input.long(), 1.0)
        return super().forward(rows)


def _mean(vectors: Tensor, firsts: Tensor, lasts: Tensor) -> Tensor:
    members = firsts[:, None] + torch.arange(SPAN, device=firsts.device)
    inside = members <= lasts[:, None]
    sizes = inside.sum(1)
    return functional.embedding_bag(members[inside], vectors, sizes.cumsum(0) - sizes, mode="mean")
