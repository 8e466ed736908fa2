"""The reader's model, in PyTorch.

all-MiniLM-L6-v2 reads the question. A few layers then let its words and the schema's items attend
to each other, guided by the links between them, as in RAT-SQL (Wang et al. 2020). A decoder scores
the options of each decision of the grammar.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from kgplatform.language.reader.links import ITEM_TRAITS, STRUCTURE, WORD_TRAITS, Tie

PIECE_WIDTH = 384
WIDTH = 192
_BERT_LAYERS = 6
_MARKED_LAYERS = (0, 4)
_HEADS = 6
_JOINT_LAYERS = 3
_RELATIONS = 2 * len(Tie) + len(STRUCTURE) + 4
_LEFTOVERS = 24
_DROPOUT = 0.15
_ABSENT = -1e4


def _heads(values: Tensor, heads: int) -> Tensor:
    return values.reshape(values.shape[0], values.shape[1], heads, -1).transpose(1, 2)


def _joined(values: Tensor) -> Tensor:
    return values.transpose(1, 2).flatten(2)


class BertLayer(nn.Module):
    def __init__(self, weights: dict[str, Tensor], number: int) -> None:
        super().__init__()
        self.attend = nn.Linear(PIECE_WIDTH, 3 * PIECE_WIDTH)
        self.mix, self.mixed = nn.Linear(PIECE_WIDTH, PIECE_WIDTH), nn.LayerNorm(PIECE_WIDTH, 1e-12)
        self.up = nn.Linear(PIECE_WIDTH, 4 * PIECE_WIDTH)
        self.down = nn.Linear(4 * PIECE_WIDTH, PIECE_WIDTH)
        self.done = nn.LayerNorm(PIECE_WIDTH, 1e-12)
        names = {
            "attend": [f"attention.self.{part}" for part in ("query", "key", "value")],
            "mix": ["attention.output.dense"],
            "mixed": ["attention.output.LayerNorm"],
            "up": ["intermediate.dense"],
            "down": ["output.dense"],
            "done": ["output.LayerNorm"],
        }
        self.load_state_dict(
            {
                f"{ours}.{kind}": torch.cat(
                    [weights[f"encoder.layer.{number}.{name}.{kind}"] for name in theirs]
                )
                for ours, theirs in names.items()
                for kind in ("weight", "bias")
            }
        )

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        query, key, value = (_heads(each, 12) for each in self.attend(states).chunk(3, -1))
        attention = (query @ key.transpose(2, 3) * 32**-0.5 + mask[:, None, None]).softmax(-1)
        states = self.mixed(states + self.mix(_joined(attention @ value)))
        change = self.down(functional.gelu(self.up(states)))
        return self.done(states + functional.dropout(change, _DROPOUT, self.training))


class Bert(nn.Module):
    def __init__(self, weights: dict[str, Tensor]) -> None:
        super().__init__()
        places = weights["embeddings.position_embeddings.weight"]
        self.register_buffer(
            "places", places + weights["embeddings.token_type_embeddings.weight"][0]
        )
        self.norm = nn.LayerNorm(PIECE_WIDTH, 1e-12)
        self.norm.load_state_dict(
            {k: weights[f"embeddings.LayerNorm.{k}"] for k in ("weight", "bias")}
        )
        self.layers = nn.ModuleList(BertLayer(weights, n) for n in range(_BERT_LAYERS))

    def forward(self, pieces: Tensor, pooling: Tensor, marks: Tensor) -> Tensor:
        """`marks` show some layers where the names are, as the words alone may not say."""
        states = self.norm(pieces + self.places[: pieces.shape[1]])
        added = dict(zip(_MARKED_LAYERS, marks.chunk(len(_MARKED_LAYERS), -1), strict=True))
        for number, layer in enumerate(self.layers):
            states = layer(states + added.get(number, 0), (pooling.sum(1) == 0) * _ABSENT)
        return states


class JointLayer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.before, self.between = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.attend = nn.Linear(WIDTH, 3 * WIDTH)
        self.bias = nn.Parameter(torch.randn(_RELATIONS, _HEADS) * 0.3 + 0.2)
        self.mix = nn.Linear(WIDTH + _HEADS * _RELATIONS, WIDTH)
        self.up, self.down = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, WIDTH)

    def forward(self, states: Tensor, relations: Tensor, mask: Tensor) -> Tensor:
        query, key, value = (
            _heads(x, _HEADS) for x in self.attend(self.before(states)).chunk(3, -1)
        )
        bias = (relations @ (5 * self.bias)).permute(0, 3, 1, 2) + mask[:, None, None]
        attention = (query * (WIDTH // _HEADS) ** -0.5 @ key.transpose(2, 3) + bias).softmax(-1)
        seen = (attention.transpose(1, 2) @ relations).flatten(2)
        states = states + self.mix(torch.cat([_joined(attention @ value), seen], -1))
        change = self.down(functional.gelu(self.up(self.between(states))))
        return states + functional.dropout(change, _DROPOUT, self.training)


class Encoder(nn.Module):
    def __init__(self, weights: dict[str, Tensor]) -> None:
        super().__init__()
        self.bert = Bert(weights)
        facts = len(WORD_TRAITS) + len(Tie)
        self.marks = nn.Linear(facts, len(_MARKED_LAYERS) * PIECE_WIDTH, bias=False)
        self.context = nn.Linear(PIECE_WIDTH, WIDTH)
        self.name, self.last_word = (nn.Linear(PIECE_WIDTH, WIDTH, bias=False) for _ in range(2))
        self.word_facts = nn.Linear(len(WORD_TRAITS) + 3 * len(Tie), WIDTH)
        self.item_facts = nn.Linear(len(ITEM_TRAITS) + len(Tie), WIDTH)
        self.layers = nn.ModuleList(JointLayer() for _ in range(_JOINT_LAYERS))
        self.norm = nn.LayerNorm(WIDTH)
        self.memory = nn.Linear(WIDTH, 4 * WIDTH + _LEFTOVERS)
        self.guides = nn.Parameter(torch.randn(_RELATIONS, 2 * _HEADS) * 0.1 + 0.1)

    def forward(
        self,
        pieces: Tensor,
        pooling: Tensor,
        word_vectors: Tensor,
        word_traits: Tensor,
        item_vectors: Tensor,
        item_traits: Tensor,
        links: Tensor,
        structure: Tensor,
    ) -> tuple[Tensor, Tensor]:
        marks = self.marks(torch.cat([word_traits, links.amax(2)], -1))
        states = self.bert(pieces, pooling, (pooling[:, 1:] > 0).float().transpose(1, 2) @ marks)
        if self.training:  # With a name blanked now and then, the links have to be used.
            item_vectors = item_vectors * (torch.rand_like(item_vectors[..., :1]) > 0.15)
        is_label, is_edge = item_traits[:, None, :, :1], item_traits[:, None, :, 1:2]
        by_kind = [(links * kind).amax(2) for kind in (is_label, is_edge, 1 - is_label - is_edge)]
        words = self.word_facts(torch.cat([word_traits, *by_kind], -1)) + 5 * self.name(
            word_vectors
        )
        words = functional.pad(words, (0, 0, 1, 0)) + self.context(pooling @ states)
        names, last_words = item_vectors.chunk(2, -1)
        items = self.item_facts(torch.cat([item_traits, links.amax(1)], -1))
        items = items + 5 * self.name(names) + 3 * self.last_word(last_words)
        states = functional.dropout(torch.cat([words, items], 1), _DROPOUT, self.training)
        mask = (torch.cat([pooling.sum(2), item_traits.sum(2)], 1) == 0) * _ABSENT
        relations = _relations(links, structure)
        for layer in self.layers:
            states = layer(states, relations, mask)
        states = self.norm(states)
        memory = torch.cat([states, self.memory(states), mask[..., None]], -1)
        return memory, relations @ (5 * self.guides)


def _relations(links: Tensor, structure: Tensor) -> Tensor:
    """One vector for each pair of places in the memory. Words have only their distance."""
    links = functional.pad(links, (0, 0, 0, 0, 1, 0))
    places = torch.ones_like(links[:, :, 0, 0]).cumsum(1)
    gaps = (places[:, None] - places[:, :, None])[..., None]
    sides = torch.cat([gaps < 0, gaps > 0], -1) * (1.2 * (-gaps.abs() / 8).exp())
    near = torch.cat([(gaps == -1).float(), (gaps == 1).float(), sides], -1)

    def channels(values: Tensor, first: int, count: int) -> Tensor:
        return functional.pad(values, (first, _RELATIONS - first - count))

    size = len(Tie)
    from_words = [channels(near, _RELATIONS - 4, 4), channels(links, 0, size)]
    from_items = [
        channels(links.transpose(1, 2), size, size),
        channels(structure, 2 * size, len(STRUCTURE)),
    ]
    return torch.cat([torch.cat(from_words, 2), torch.cat(from_items, 2)], 1)


class Decoder(nn.Module):
    def __init__(self, tags: int) -> None:
        super().__init__()
        self.tags = nn.Embedding(tags, WIDTH, padding_idx=0)
        self.places, self.norm = nn.Linear(3 * WIDTH, WIDTH), nn.LayerNorm(WIDTH)
        self.first, self.second = (nn.GRU(WIDTH, WIDTH, batch_first=True) for _ in range(2))
        self.queries = nn.ModuleList(nn.Linear(2 * WIDTH, WIDTH + _HEADS) for _ in range(2))
        self.seen = nn.Linear(WIDTH + _LEFTOVERS, WIDTH)
        self.up = nn.Linear(4 * WIDTH + _LEFTOVERS, 2 * WIDTH)
        self.down = nn.Linear(2 * WIDTH, 2 * WIDTH + _HEADS + 1 + tags)
        self.register_buffer("is_tag", (torch.arange(tags) > 0).float())

    def forward(
        self, memory: Tensor, relations: Tensor, step: Tensor, used: Tensor, state: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Scores for each place as an option's first and as its second, and for each tag."""
        states, *pairs, leftovers, mask = memory.split([WIDTH] * 5 + [_LEFTOVERS, 1], -1)
        rows = torch.arange(step.shape[0])[:, None]
        pointed = states[rows[..., None], step[..., :3]].flatten(2)
        given = self.norm(self.places(pointed) + self.tags(step[..., 3:]).sum(2))
        given = functional.dropout(given, _DROPOUT, self.training)
        to_focus = relations[..., :_HEADS][rows, step[..., 0]].permute(0, 3, 1, 2)
        bias = to_focus + mask.transpose(1, 2)[:, None]
        left = torch.log1p((1 - used) @ (functional.softplus(leftovers - 2) * (mask == 0)))

        def attend(number: int, hidden: Tensor) -> tuple[Tensor, Tensor]:
            query, shun = self.queries[number](torch.cat([hidden, given], -1)).split(WIDTH, -1)
            key, value = (_heads(each, _HEADS) for each in pairs[2 * number : 2 * number + 2])
            scores = _heads(query, _HEADS) @ key.transpose(2, 3) * (WIDTH // _HEADS) ** -0.5
            weights = (scores + bias + shun.transpose(1, 2)[..., None] * used[:, None]).softmax(-1)
            return _joined(weights @ value), weights

        lower, lower_state = self.first(given, state[:1])
        glance, _ = attend(0, lower)
        middle = self.seen(torch.cat([glance, left], -1)) + given
        upper, upper_state = self.second(middle, state[1:])
        look, weights = attend(1, upper)
        hidden = functional.gelu(self.up(torch.cat([upper, middle, glance, look, left], -1)))
        out = self.down(functional.dropout(hidden, _DROPOUT, self.training))
        first, second, trust, reuse, tags = out.split(
            [WIDTH, WIDTH, _HEADS, 1, len(self.is_tag)], -1
        )
        # An item scores by its links to the words that are being looked at.
        weights = (weights.transpose(1, 2) * (1 + trust[..., None])).flatten(2)
        linked = weights @ relations[..., _HEADS:].permute(0, 3, 1, 2).flatten(1, 2)
        keys = states.transpose(1, 2) * WIDTH**-0.5
        firsts, seconds = first @ keys + linked + reuse * used, second @ keys + linked / 2
        return firsts, seconds, tags * self.is_tag, torch.cat([lower_state, upper_state])
