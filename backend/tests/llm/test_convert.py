import json

import gguf
import numpy as np
import pytest

from datamind.errors import ModelUnavailable
from datamind.llm.local.convert import convert
from tests.llm.fake_hub import HEADS, WIDTH, tiny_llama, tiny_weights


def converted(folder, files):
    for name, content in files.items():
        (folder / name).write_bytes(content)
    convert(folder, folder / "model.gguf", lambda done, total: None)
    return gguf.GGUFReader(folder / "model.gguf")


def test_weights_survive_and_rotary_pairs_become_neighbours(tmp_path):
    tensors = {tensor.name: tensor for tensor in converted(tmp_path, tiny_llama()).tensors}
    weights = tiny_weights()
    head = WIDTH // HEADS
    pairs = [start + row + half for start in (0, head) for row in range(head // 2) for half in (0, head // 2)]
    for name, expected in {
        "token_embd.weight": weights["model.embed_tokens.weight"],
        "blk.0.attn_v.weight": weights["model.layers.0.self_attn.v_proj.weight"],
        "blk.0.attn_q.weight": weights["model.layers.0.self_attn.q_proj.weight"][pairs],
        "blk.0.attn_k.weight": weights["model.layers.0.self_attn.k_proj.weight"][pairs[:head]],
    }.items():
        assert tensors[name].tensor_type == gguf.GGMLQuantizationType.Q8_0
        np.testing.assert_allclose(gguf.dequantize(tensors[name].data, tensors[name].tensor_type), expected, atol=0.005)
    np.testing.assert_array_equal(tensors["output_norm.weight"].data, weights["model.norm.weight"])
    assert len(tensors) == len(weights)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (tiny_llama(architectures=["Qwen3ForCausalLM"]), "architecture is Qwen3ForCausalLM"),
        (tiny_llama(rope_scaling={"rope_type": "llama3"}), "rope_scaling"),
        (tiny_llama() | {"tokenizer.json": json.dumps({"model": {"type": "Unigram"}}).encode()}, "tokenizer"),
    ],
)
def test_what_would_convert_wrongly_is_refused(files, cause, tmp_path):
    with pytest.raises(ModelUnavailable, match=cause):
        converted(tmp_path, files)
    assert not (tmp_path / "model.gguf").exists()
