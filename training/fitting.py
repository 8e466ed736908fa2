"""Fits the model to packed examples."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from random import Random

import torch
from torch import Tensor, nn

from training.batches import Arrays, Tensors, batches
from training.export import ENCODER_INPUTS
from training.model import WIDTH, Decoder, Encoder
from training.muon import Muon

_PART = 16
_PARTS_A_STEP = 4
_RATE = 7e-4
_PRETRAINED_RATE = 1.2e-4
_MUON_RATE = 1.2e-3
_WARM_UP = 100


class Model(nn.Module):
    def __init__(self, weights: dict[str, Tensor], tags: int) -> None:
        super().__init__()
        self.encoder, self.decoder = Encoder(weights), Decoder(tags)

    def forward(self, batch: Tensors) -> Tensor:
        """The log probability of each example's known answer."""
        inputs = (batch[name] for name in ENCODER_INPUTS)
        size, length = batch["step"].shape[:2]
        firsts, seconds, tags, _ = self.decoder(
            *self.encoder(*inputs), batch["step"], batch["used"], torch.zeros(2, size, WIDTH)
        )
        row, step, first, second = batch["options"][:, :4].unbind(1)
        scores = firsts[row, step, first] + seconds[row, step, second]
        scores = scores + tags[row[:, None], step[:, None], batch["options"][:, 4:]].sum(1)
        decision, empty = row * length + step, torch.zeros(size * length)
        highest = empty.scatter_reduce(0, decision, scores.detach(), "amax", include_self=False)
        scores = scores - highest[decision]
        totals, right = empty.index_add(0, decision, scores.exp()), batch["right"]
        chosen = scores[right] - totals[decision[right]].log()
        return torch.zeros(size).index_add(0, row[right], chosen)


def fit(
    model: Model, epochs: Sequence[Sequence[Arrays]], random: Random, peak: float
) -> Iterator[float]:
    """Yields each epoch's mean loss. The rate rises to `peak` times the usual, and falls evenly."""
    optimizers, size = _optimizers(model), _PART * _PARTS_A_STEP
    steps = sum(map(len, epochs)) / size

    def share(step: int) -> float:
        return peak * min((step + 1) / _WARM_UP, max(0.01, 1 - step / steps))

    def learn(part: Tensors) -> float:
        loss = -model(part).sum()
        (loss / size).backward()
        return float(loss.item())

    schedules = [torch.optim.lr_scheduler.LambdaLR(each, share) for each in optimizers]
    # The matrices are small, so a thread for each part beats threads within each product.
    torch.set_num_threads(1)
    with ThreadPoolExecutor(
        os.cpu_count(), initializer=torch.set_num_threads, initargs=(1,)
    ) as pool:
        for examples in epochs:
            model.train()
            total, parts = 0.0, batches(examples, _PART, random)
            while group := list(islice(parts, _PARTS_A_STEP)):
                total += sum(pool.map(learn, sorted(group, key=lambda p: -p["links"].numel())))
                nn.utils.clip_grad_norm_(model.parameters(), 5.0)
                list(pool.map(lambda optimizer: optimizer.step(), optimizers))
                for schedule in schedules:
                    schedule.step()
                model.zero_grad()
            yield total / len(examples)


def _optimizers(model: Model) -> list[torch.optim.Optimizer]:
    pretrained = set(model.encoder.bert.parameters())
    fresh = [each for each in model.parameters() if each not in pretrained]
    matrices = {each for each in fresh if each.dim() == 2 and min(each.shape) >= WIDTH} - {
        model.decoder.tags.weight
    }
    listed = sorted((each for each in fresh if each in matrices), key=Tensor.numel)
    groups = [
        {"params": [each for each in fresh if each not in matrices], "lr": _RATE},
        {"params": list(model.encoder.bert.parameters()), "lr": _PRETRAINED_RATE},
    ]
    return [
        torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True),
        *(Muon(half, _MUON_RATE, weight_decay=0.1) for half in (listed[::2], listed[1::2])),
    ]


def score(model: Model, examples: Sequence[Arrays]) -> str:
    """The mean loss, and the share of answers that have most of the probability."""
    model.eval()
    with torch.no_grad():
        logs = torch.cat([model(part) for part in batches(examples, _PART, Random(0))])
    return f"{-logs.mean():.2f}/{(logs.exp() > 0.5).float().mean():.0%}"
