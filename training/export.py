"""Writes the model's files, with every large matrix in eight bits, and reads them back."""

import io
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from kgplatform.language.reader.lexicon import Array
from training.batches import Tensors
from training.model import WIDTH, Decoder, Encoder

ENCODER_INPUTS = {
    "pieces": {1: "pieces"},
    "pooling": {1: "sentence", 2: "pieces"},
    "word_vectors": {1: "words"},
    "word_traits": {1: "words"},
    "item_vectors": {1: "items"},
    "item_traits": {1: "items"},
    "links": {1: "words", 2: "items"},
    "structure": {1: "items", 2: "items"},
}
_DECODER_INPUTS = {
    "memory": {1: "places"},
    "relations": {1: "places", 2: "places"},
    "step": {},
    "used": {2: "places"},
    "state": {},
}
_LARGE = 20_000


def write_lexicon(folder: Path, words: list[str], pieces: list[str], vectors: Array) -> None:
    """Keeps the pieces that English is written in. Names in other scripts link by their letters."""
    kept = [n for n, piece in enumerate(pieces) if piece.isascii() and "[unused" not in piece]
    folder.mkdir(exist_ok=True)
    (folder / "words.txt").write_text("".join(f"{word}\n" for word in words), encoding="utf-8")
    (folder / "pieces.txt").write_text("".join(f"{pieces[n]}\n" for n in kept), encoding="utf-8")
    levels, scales = _quantized(vectors[kept])
    np.savez_compressed(
        folder / "pieces.npz", levels=levels, scales=scales, centre=vectors[kept].mean(0)
    )


def write_networks(folder: Path, encoder: Encoder, decoder: Decoder, sample: Tensors) -> None:
    """`sample` is a batch of one example, to trace the networks with."""
    inputs = tuple(sample[name] for name in ENCODER_INPUTS)
    _write(folder / "encoder.onnx", encoder.eval(), inputs, ENCODER_INPUTS)
    first_step = (sample["step"][:, :1], sample["used"][:, :1], torch.zeros(2, 1, WIDTH))
    memory = encoder(*inputs)
    _write(folder / "decoder.onnx", decoder.eval(), (*memory, *first_step), _DECODER_INPUTS)


def read_networks(folder: Path, encoder: Encoder, decoder: Decoder) -> None:
    """Takes the written weights. The rows for tags that are new since then stay as they are."""
    for file, module in (("encoder.onnx", encoder), ("decoder.onnx", decoder)):
        graph = onnx.load(folder / file).graph
        stored = {each.name: numpy_helper.to_array(each) for each in graph.initializer}
        for name, weights in module.named_parameters():
            if name not in stored:
                stored[name] = stored[f"{name}.levels"] * stored[f"{name}.scales"]
            weights.data[: len(stored[name])] = torch.tensor(stored[name])


def _write(
    path: Path, module: nn.Module, inputs: tuple[Tensor, ...], axes: dict[str, dict[int, str]]
) -> None:
    traced = io.BytesIO()
    torch.onnx.export(
        module,
        inputs,
        traced,
        input_names=list(axes),
        dynamic_axes=axes,
        dynamo=False,
        do_constant_folding=False,  # It would rename the weights.
    )
    model = onnx.load_from_string(traced.getvalue())
    for stored in list(model.graph.initializer):
        weights, name = numpy_helper.to_array(stored), stored.name
        if weights.size >= _LARGE:
            # They are widened again on loading, so every processor computes the same scores.
            levels, scales = _quantized(weights)
            stored.CopyFrom(numpy_helper.from_array(levels, f"{name}.levels"))
            model.graph.initializer.append(numpy_helper.from_array(scales, f"{name}.scales"))
            scale = helper.make_node("Mul", [f"{name}.wide", f"{name}.scales"], [name])
            widen = helper.make_node(
                "Cast", [stored.name], [f"{name}.wide"], to=onnx.TensorProto.FLOAT
            )
            model.graph.node.insert(0, scale)
            model.graph.node.insert(0, widen)
    onnx.save(model, path)


def _quantized(weights: Array) -> tuple[Array, Array]:
    scales = np.abs(weights).max(-1, keepdims=True) / 127 + np.float32(1e-12)
    return np.round(weights / scales).astype(np.int8), scales
