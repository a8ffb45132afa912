"""Converts a Llama-architecture safetensors folder to a Q8_0 GGUF file, one tensor at a time."""

import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

from datamind.errors import ModelUnavailable

Json = dict[str, Any]

_Q8_0 = gguf.GGMLQuantizationType.Q8_0
_F32 = gguf.GGMLQuantizationType.F32
_STORED_AS = {"BF16": gguf.GGMLQuantizationType.BF16, "F16": gguf.GGMLQuantizationType.F16, "F32": _F32}
_ROWS_AT_ONCE = 256
_USE_GGUF = "Name a GGUF repository or file of this model instead, or run it in Ollama."


def check_convertible(folder: Path) -> None:
    """Needs only the folder's JSON files, so that a refusal comes before the weights are downloaded."""
    _check_architecture(_read(folder / "config.json"))
    _pre_tokenizer(_read(folder / "tokenizer.json"))


def convert(folder: Path, target: Path, advance: Callable[[int, int], None]) -> None:
    check_convertible(folder)
    config = _read(folder / "config.json")
    tensors = _tensors(folder, config)
    writer = gguf.GGUFWriter(target, "llama")
    _describe_model(writer, config)
    _describe_tokenizer(writer, folder, config["vocab_size"])
    for name, tensor in tensors.items():
        kind = _target_type(tensor)
        size = math.prod(gguf.quant_shape_to_byte_shape(tensor.shape, kind))
        writer.add_tensor_info(name, tensor.shape, np.dtype(np.float32), size, raw_dtype=kind)

    done, total = 0, sum(tensor.data_range.size for tensor in tensors.values())
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for name, tensor in tensors.items():
            data = _quantise(tensor)
            if ".attn_q." in name or ".attn_k." in name:
                data = _interleave(data, _head_size(config))
            writer.write_tensor_data(data)
            done += tensor.data_range.size
            advance(done, total)
    finally:
        writer.close()


def _read(path: Path) -> Json:
    if not path.is_file():
        raise ModelUnavailable(f"It has no {path.name}, so it cannot be converted. {_USE_GGUF}")
    content: Json = json.loads(path.read_bytes())
    return content


def _check_architecture(config: Json) -> None:
    architecture = (config.get("architectures") or ["unknown"])[0]
    if architecture != "LlamaForCausalLM":
        raise ModelUnavailable(f"Its architecture is {architecture}, and only Llama can be converted. {_USE_GGUF}")
    for feature in ("rope_scaling", "quantization_config"):
        if config.get(feature):
            raise ModelUnavailable(f"It uses {feature}, which cannot be converted. {_USE_GGUF}")


def _pre_tokenizer(tokenizer: Json) -> str:
    """llama.cpp knows ways of splitting text by name. A wrong name would load, and quietly garble every prompt."""
    splitter = tokenizer.get("pre_tokenizer") or {}
    match tokenizer["model"].get("type"), splitter.get("pretokenizers", [splitter]):
        case "BPE", [{"type": "Digits", "individual_digits": True}, {"type": "ByteLevel"}]:
            return "smollm"
        case "BPE", [{"type": "ByteLevel"}]:
            return "gpt-2"
    raise ModelUnavailable(f"Its tokenizer is not of the SmolLM or GPT-2 kind, so it cannot be converted. {_USE_GGUF}")


def _tensors(folder: Path, config: Json) -> dict[str, LocalTensor]:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    tensors = {}
    for shard in sorted(folder.glob("model*.safetensors")):
        for name, tensor in SafetensorsLocal(shard).tensors.items():
            gguf_name = names.get_name(name, try_suffixes=(".weight", ".bias"))
            if gguf_name is None or tensor.dtype not in _STORED_AS:
                raise ModelUnavailable(f"Its {tensor.dtype} tensor {name} cannot be converted. {_USE_GGUF}")
            tensors[gguf_name] = tensor
    return tensors


def _head_size(config: Json) -> int:
    return int(config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"])


def _describe_model(writer: gguf.GGUFWriter, config: Json) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config.get("num_key_value_heads") or config["num_attention_heads"])
    writer.add_key_length(_head_size(config))
    writer.add_value_length(_head_size(config))
    writer.add_rope_dimension_count(_head_size(config))
    writer.add_rope_freq_base(float(config.get("rope_parameters", config).get("rope_theta", 10_000)))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _describe_tokenizer(writer: gguf.GGUFWriter, folder: Path, size: int) -> None:
    tokenizer = _read(folder / "tokenizer.json")
    tokens = [(f"[PAD{index}]", gguf.TokenType.UNUSED) for index in range(size)]
    for text, index in tokenizer["model"]["vocab"].items():
        tokens[index] = text, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = added["content"], kind
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_pre_tokenizer(tokenizer))
    writer.add_token_list([text for text, _ in tokens])
    writer.add_token_types([kind for _, kind in tokens])
    special = gguf.SpecialVocab(folder, load_merges=True, n_vocab=size)
    special.add_special_token.setdefault("bos", False)
    special.add_to_gguf(writer, quiet=True)


def _target_type(tensor: LocalTensor) -> gguf.GGMLQuantizationType:
    block_size, _ = gguf.GGML_QUANT_SIZES[_Q8_0]
    return _Q8_0 if len(tensor.shape) == 2 and tensor.shape[1] % block_size == 0 else _F32


def _quantise(tensor: LocalTensor) -> NDArray[Any]:
    rows = np.asarray(tensor.mmap_bytes()).reshape(math.prod(tensor.shape[:-1]), -1)
    parts = [
        gguf.quantize(gguf.dequantize(rows[at : at + _ROWS_AT_ONCE], _STORED_AS[tensor.dtype]), _target_type(tensor))
        for at in range(0, len(rows), _ROWS_AT_ONCE)
    ]
    return np.concatenate(parts).reshape(*tensor.shape[:-1], -1)


def _interleave(rows: NDArray[Any], head_size: int) -> NDArray[Any]:
    """Transformers rotates the two halves of each head against each other; llama.cpp rotates neighbours."""
    return rows.reshape(-1, 2, head_size // 2, *rows.shape[1:]).swapaxes(1, 2).reshape(rows.shape)
