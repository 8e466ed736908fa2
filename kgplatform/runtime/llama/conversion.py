"""Turns SmolLM3's published weights into a GGUF file, one block of rows at a time."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from kgplatform.core.progress import progress
from kgplatform.runtime.tensors import tensors_in

_ROWS_AT_ONCE = 4_096
_Kind = gguf.GGMLQuantizationType


def convert(folder: Path, shards: Sequence[str], target: Path) -> None:
    """`folder` has config.json, tokenizer.json and the `shards`, which are bfloat16 safetensors."""
    config = json.loads((folder / "config.json").read_bytes())
    tensors = {name: bits for shard in shards for name, bits in tensors_in(folder / shard).items()}
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.SMOLLM3, config["num_hidden_layers"])
    writer = gguf.GGUFWriter(target, "smollm3")
    try:
        _describe_network(writer, config)
        _describe_tokenizer(writer, config, json.loads((folder / "tokenizer.json").read_bytes()))
        for name, bits in tensors.items():
            kind = _kind(name, bits)
            shape = gguf.quant_shape_to_byte_shape(bits.shape, kind)
            renamed = str(names.get_name(name, try_suffixes=[".weight"]))
            writer.add_tensor_info(renamed, shape, np.dtype(np.uint8), int(np.prod(shape)), kind)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        with progress("Preparing the model", sum(t.size for t in tensors.values())) as advance:
            for name, bits in tensors.items():
                writer.write_tensor_data(_quantized(_in_rope_order(name, bits, config), name))
                advance(bits.size)
    finally:
        writer.close()


def _kind(name: str, bits: NDArray[np.uint16]) -> Any:
    if bits.ndim == 1:
        return _Kind.F32
    # These are half of the weights, and suffer least from rounding.
    return _Kind.Q4_0 if "gate_proj" in name or "up_proj" in name else _Kind.Q8_0


def _quantized(bits: NDArray[np.uint16], name: str) -> NDArray[Any]:
    blocks = np.split(bits, range(_ROWS_AT_ONCE, len(bits), _ROWS_AT_ONCE))
    floats = ((block.astype(np.uint32) << 16).view(np.float32) for block in blocks)
    return np.concatenate([gguf.quants.quantize(block, _kind(name, bits)) for block in floats])


def _in_rope_order(name: str, bits: NDArray[np.uint16], config: Any) -> NDArray[np.uint16]:
    """Transformers rotates a head's first half against its second; llama.cpp, adjacent rows."""
    if not name.endswith(("q_proj.weight", "k_proj.weight")):
        return bits
    half = config["hidden_size"] // config["num_attention_heads"] // 2
    return bits[np.arange(len(bits)).reshape(-1, 2, half).transpose(0, 2, 1).ravel()]


def _describe_network(writer: gguf.GGUFWriter, config: Any) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(float(config["rope_theta"]))


def _describe_tokenizer(writer: gguf.GGUFWriter, config: Any, tokenizer: Any) -> None:
    texts = [""] * config["vocab_size"]
    kinds = [gguf.TokenType.NORMAL] * len(texts)
    for text, index in tokenizer["model"]["vocab"].items():
        texts[index] = text
    for added in tokenizer["added_tokens"]:
        texts[added["id"]] = added["content"]
        kinds[added["id"]] = gguf.TokenType["CONTROL" if added["special"] else "USER_DEFINED"]
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("llama-bpe")
    writer.add_token_list(texts)
    writer.add_token_types([kind.value for kind in kinds])
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
