"""Runs the trained model, which scores the options of each decision. training/ builds it."""

import json
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from kgplatform.language.reader.grammar import Decision, Option
from kgplatform.language.reader.lexicon import Array, Lexicon
from kgplatform.language.reader.links import NAMING, Linked

MODEL = Path(__file__).with_name("model")
MOST_TAGS = 4


@dataclass(frozen=True)
class Progress:
    """What has been decided so far. `used` marks the words and items that it accounts for."""

    used: Array
    last: Option = Option(None, ())  # noqa: RUF009
    state: Array | None = None

    @classmethod
    def start(cls, linked: Linked) -> "Progress":
        return cls(np.zeros(1 + len(linked.question.words) + len(linked.items), np.float32))

    def after(self, decision: Decision, option: Option, linked: Linked) -> "Progress":
        used, words = self.used.copy(), len(linked.question.words)
        if decision.kind == "last word":
            used[decision.options[0].first : option.first + 1] = 1
        for place in (option.first, option.second):
            if place > words:
                naming = linked.links[:, place - words - 1, :NAMING].max(1)
                used[1 : words + 1], used[place] = np.maximum(used[1 : words + 1], naming), 1
        return replace(self, used=used, last=option)


class Network:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.lexicon = Lexicon(folder)
        self.settings = json.loads((folder / "settings.json").read_text(encoding="utf-8"))
        for key in self.settings.keys() & {"harmless", "narrowing"}:
            self.settings[key] = frozenset(self.settings[key])
        self._tags = {tag: number for number, tag in enumerate(self.settings["tags"])}

    def encode(self, linked: Linked) -> dict[str, Array]:
        pieces, pooling = self.lexicon.sentence(linked.words)
        given = {"pieces": pieces, "pooling": pooling} | vars(linked)
        inputs = {each.name: given[each.name][None] for each in self._encoder.get_inputs()}
        return dict(zip(("memory", "relations"), self._encoder.run(None, inputs), strict=True))

    def score(
        self, encoded: dict[str, Array], progress: Progress, decision: Decision
    ) -> tuple[Array, Progress]:
        """The probability of each option, and the progress with the model's new state."""
        step = step_inputs(progress, decision, self._tags)
        state = progress.state
        if state is None:
            state = np.zeros((2, 1, self.settings["width"]), np.float32)
        inputs = {"step": np.array([[step]]), "used": progress.used[None, None], "state": state}
        firsts, seconds, tags, state = self._decoder.run(None, encoded | inputs)
        options = np.array([option_inputs(option, self._tags) for option in decision.options])
        scores = firsts[0, 0, options[:, 0]] + seconds[0, 0, options[:, 1]]
        scores += tags[0, 0, options[:, 2:]].sum(1)
        odds = np.exp((scores - scores.max()) / self.settings["temperature"])
        return odds / odds.sum(), replace(progress, state=state)

    @cached_property
    def _encoder(self) -> Any:
        return _session(self._folder / "encoder.onnx")

    @cached_property
    def _decoder(self) -> Any:
        return _session(self._folder / "decoder.onnx")


@cache
def shipped() -> Network:
    return Network(MODEL)


def option_inputs(option: Option, tags: dict[str, int]) -> list[int]:
    numbers = [tags.get(tag, 0) for tag in option.tags[:MOST_TAGS]]
    return [option.first, option.second, *numbers, *[0] * (MOST_TAGS - len(numbers))]


def step_inputs(progress: Progress, decision: Decision, tags: dict[str, int]) -> list[int]:
    """Three places in the memory, and then tags."""
    return [decision.focus, *option_inputs(progress.last, tags), tags.get(decision.kind, 0)]


def _session(path: Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # The matrices are too small for more to pay.
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
