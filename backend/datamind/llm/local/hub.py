"""Fetches a repository's model from the Hugging Face hub, and leaves one GGUF file in the cache folder."""

import io
import re
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import httpx2
from filelock import FileLock
from huggingface_hub import HfApi, hf_hub_download
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, OfflineModeIsEnabled
from tqdm import tqdm

from datamind.errors import ModelUnavailable
from datamind.llm.local.convert import check_convertible, convert
from datamind.llm.progress import Progress

_QUANTISATIONS = ("q4_k_m", "q8_0")
_DESCRIPTIONS = ("config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja")
_NOT_A_WHOLE_MODEL = re.compile(r"mmproj|-\d{5}-of-\d{5}")
_ANSWER_SECONDS = 15


def fetch(repo: str, target: Path, progress: Progress) -> None:
    try:
        progress(f"Looking up {repo}", None, None)
        files = _list_files(repo)
        target.parent.mkdir(parents=True, exist_ok=True)
        progress(f"Waiting to fetch {repo}", None, None)
        with FileLock(target.with_suffix(".lock")):
            if not target.exists():
                _build(repo, files, target, progress)
    except (httpx2.HTTPError, OfflineModeIsEnabled) as error:
        raise ModelUnavailable(
            f"The model hub is out of reach ({type(error).__name__}). "
            "Check the connection, or name a GGUF file with `--model local:FILE.gguf`."
        ) from error
    except OSError as error:
        raise ModelUnavailable(
            f"It could not be saved ({error}). Free some disk space, or set DATAMIND__LLM__CACHE_DIR and HF_HOME."
        ) from error
    except (ValueError, LookupError) as error:
        raise ModelUnavailable(
            f"Its files are damaged or in an unknown layout ({error!r}). Name a GGUF repository or file instead."
        ) from error


def _list_files(repo: str) -> list[str]:
    try:
        return [file.rfilename for file in HfApi().model_info(repo, timeout=_ANSWER_SECONDS).siblings or []]
    except HFValidationError as error:
        raise ModelUnavailable("That is neither a repository (OWNER/NAME) nor a .gguf file. Check the name.") from error
    except HfHubHTTPError as error:
        if error.response.status_code not in (401, 403, 404):
            raise
        raise ModelUnavailable(
            f"The model hub does not serve it (HTTP {error.response.status_code}). "
            "Check the name; a gated or private repository needs HF_TOKEN."
        ) from error


def _build(repo: str, files: list[str], target: Path, progress: Progress) -> None:
    # The lock makes one name safe, and the next run then overwrites what a killed run left.
    partial = target.with_suffix(".partial")
    partial.unlink(missing_ok=True)
    try:
        if shards := [name for name in files if fnmatch(name, "model*.safetensors")]:
            descriptions = [_download(repo, name, progress) for name in _DESCRIPTIONS if name in files]
            if not descriptions:
                raise ModelUnavailable("It has weights but no config.json. Name a GGUF repository or file instead.")
            folder = descriptions[0].parent
            check_convertible(folder)
            for name in shards:
                _download(repo, name, progress)
            convert(folder, partial, lambda done, total: progress(f"Converting {repo}", done, total))
        else:
            partial.symlink_to(_download(repo, _choose_gguf(files), progress).absolute())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _choose_gguf(files: list[str]) -> str:
    whole = [name for name in files if name.endswith(".gguf") and not _NOT_A_WHOLE_MODEL.search(name)]
    preferred = [name for quantisation in _QUANTISATIONS for name in whole if quantisation in name.lower()]
    if not preferred and len(whole) != 1:
        raise ModelUnavailable(
            "It has no safetensors weights, and no single-file Q4_K_M or Q8_0 GGUF. "
            "Download the file that you want and name it with `--model local:FILE.gguf`."
        )
    return (preferred or whole)[0]


def _download(repo: str, name: str, progress: Progress) -> Path:
    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": io.StringIO(), "disable": False})

        def display(self, *_: Any, **__: Any) -> None:
            if name not in _DESCRIPTIONS:
                progress(f"Downloading {repo}", self.n, self.total)

        def update_transfer(self, *_: Any, **__: Any) -> None:
            """Without these two methods, the hub opens a second bar for bytes on the wire."""

        set_transfer_postfix_str = update_transfer

    return Path(hf_hub_download(repo, name, etag_timeout=_ANSWER_SECONDS, tqdm_class=Bar))
