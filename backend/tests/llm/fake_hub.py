"""A stand-in for the model hub, and a Llama with random weights that is small enough to convert in a moment."""

import hashlib
import json

import numpy as np
from gguf.vocab import bytes_to_unicode

from tests.llm.loopback import Answer

COMMIT = "a" * 40
WIDTH, HEADS, KEY_HEADS = 128, 2, 1


class FakeHub:
    def __init__(self):
        self.repos = {}
        self.requests = []

    def __call__(self, seen):
        self.requests.append(seen.path)
        for repo, files in self.repos.items():
            if seen.path == f"/api/models/{repo}":
                return Answer({"id": repo, "sha": COMMIT, "siblings": [{"rfilename": name} for name in files]})
            for name, content in files.items():
                if seen.path == f"/{repo}/resolve/main/{name}":
                    return Answer(content, headers={"X-Repo-Commit": COMMIT, "ETag": hashlib.sha1(content).hexdigest()})
        return Answer({"error": "Not served"}, 403)


def tiny_weights():
    key_rows = WIDTH // HEADS * KEY_HEADS
    shapes = {"model.embed_tokens": (260, WIDTH), "model.norm": (WIDTH,)}
    shapes |= {f"model.layers.0.{name}_layernorm": (WIDTH,) for name in ("input", "post_attention")}
    shapes |= {f"model.layers.0.self_attn.{name}_proj": (WIDTH, WIDTH) for name in "qo"}
    shapes |= {f"model.layers.0.self_attn.{name}_proj": (key_rows, WIDTH) for name in "kv"}
    shapes |= {f"model.layers.0.mlp.{name}_proj": (WIDTH, WIDTH) for name in ("gate", "up", "down")}
    random = np.random.default_rng(0)
    return {f"{name}.weight": random.uniform(-1, 1, shape).astype(np.float16) for name, shape in shapes.items()}


def tiny_llama(**changes):
    """A repository's files, by name."""
    config = {
        "architectures": ["LlamaForCausalLM"],
        "vocab_size": 260,
        "hidden_size": WIDTH,
        "intermediate_size": WIDTH,
        "num_hidden_layers": 1,
        "num_attention_heads": HEADS,
        "num_key_value_heads": KEY_HEADS,
        "max_position_embeddings": 2048,
        "rms_norm_eps": 1e-5,
        "bos_token_id": 257,
        "eos_token_id": 257,
    }
    vocabulary = {text: index for index, text in enumerate([*bytes_to_unicode().values(), "ab"])}
    tokenizer = {
        "model": {"type": "BPE", "vocab": vocabulary, "merges": ["a b"]},
        "pre_tokenizer": {"type": "ByteLevel"},
        "added_tokens": [{"id": 257, "content": "<|im_end|>", "special": True}],
    }
    return {
        "config.json": json.dumps(config | changes).encode(),
        "tokenizer.json": json.dumps(tokenizer).encode(),
        "model.safetensors": _safetensors(tiny_weights()),
    }


def _safetensors(weights):
    header, data = {}, b""
    for name, values in weights.items():
        header[name] = {"dtype": "F16", "shape": values.shape, "data_offsets": [len(data), len(data) + values.nbytes]}
        data += values.tobytes()
    encoded = json.dumps(header).encode()
    return len(encoded).to_bytes(8, "little") + encoded + data
