"""Sentence embeddings: all-MiniLM-L6-v2 through ONNX, or any other model through sentence-transformers."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future

import numpy as np
from numpy.typing import NDArray

from datamind.config import DEFAULT_EMBEDDER
from datamind.errors import RecallUnavailable
from datamind.extras import missing_extra

Vectors = NDArray[np.float32]
# One vector of length 1 for each text.
Embedder = Callable[[Sequence[str]], Vectors]

_ONNX_EXPORT = "Xenova/all-MiniLM-L6-v2"
# The length that the model was published with. The export's tokenizer stops at 128.
_MAX_TOKENS = 256
_BATCH = 32
_SETTINGS = "DATAMIND__RECALL__EMBEDDER or DATAMIND__KNOWLEDGE__EMBEDDER"


async def load_embedder(name: str, announce: Callable[[str], None]) -> Embedder:
    """Load a model, after downloading it if need be. `announce` is told of a download."""
    loading: Future[Embedder] = Future()
    loading.set_running_or_notify_cancel()

    def load() -> None:
        try:
            loading.set_result(_onnx(announce) if name == DEFAULT_EMBEDDER else _sentence_transformer(name, announce))
        except Exception as error:
            loading.set_exception(error)

    # Not in asyncio's pool, whose threads would make Ctrl-C wait for the download.
    threading.Thread(target=load, daemon=True).start()
    try:
        return await asyncio.wrap_future(loading)
    except RecallUnavailable:
        raise
    # The hub, the tokenizer and the runtimes share no narrower class of error.
    except Exception as error:
        raise RecallUnavailable(
            f"The embedding model {name} could not be downloaded or loaded ({type(error).__name__}). Check the "
            f"connection and {_SETTINGS}."
        ) from error


def normalised(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32)


def _onnx(announce: Callable[[str], None]) -> Embedder:
    import onnxruntime
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(_hub_file("tokenizer.json", announce))
    tokenizer.enable_truncation(_MAX_TOKENS)
    tokenizer.enable_padding()
    options = onnxruntime.SessionOptions()
    # The texts are short, and idle workers would spin on the cores that the language model needs.
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(_hub_file("onnx/model.onnx", announce), options, ["CPUExecutionProvider"])

    def embed_batch(texts: Sequence[str]) -> Vectors:
        encodings = tokenizer.encode_batch(list(texts))
        ids = np.array([each.ids for each in encodings], dtype=np.int64)
        mask = np.array([each.attention_mask for each in encodings], dtype=np.int64)
        tokens = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)})[0]
        return normalised((tokens * mask[..., None]).sum(axis=1))

    return lambda texts: np.concatenate([embed_batch(texts[at : at + _BATCH]) for at in range(0, len(texts), _BATCH)])


def _hub_file(name: str, announce: Callable[[str], None]) -> str:
    """A file that is already in the hub's cache needs no network."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if isinstance(cached := try_to_load_from_cache(_ONNX_EXPORT, name), str):
        return cached
    announce(f"Downloading {_ONNX_EXPORT} (90 MB), the embedding model")
    disable_progress_bars()
    return hf_hub_download(_ONNX_EXPORT, name)


def _sentence_transformer(name: str, announce: Callable[[str], None]) -> Embedder:
    try:
        from sentence_transformers import SentenceTransformer
        from transformers.utils.logging import disable_progress_bar
    except ImportError as error:
        problem = missing_extra("sentence-transformers", f"The embedding model {name}")
        raise RecallUnavailable(f"{problem} Or unset {_SETTINGS}.") from error
    disable_progress_bar()
    # Unless told otherwise, it asks the hub about a model that is in the cache too.
    try:
        model = SentenceTransformer(name, local_files_only=True)
    except OSError:
        announce(f"Downloading {name}, the embedding model")
        model = SentenceTransformer(name)
    # Each call changes its tokenizer's settings, which fails while another thread is using them.
    turn = threading.Lock()

    def embed(texts: Sequence[str]) -> Vectors:
        with turn:
            return normalised(model.encode(list(texts), show_progress_bar=False).astype(np.float32))

    return embed
