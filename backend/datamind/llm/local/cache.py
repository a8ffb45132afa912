"""Where a `local:` name's GGUF file is, or will be."""

from pathlib import Path


def names_a_file(name: str) -> bool:
    return name.lower().endswith(".gguf")


def model_path(name: str, cache_dir: Path) -> Path:
    """A repository's file exists only once it is complete, so finding it makes the hub unnecessary."""
    if names_a_file(name):
        return Path(name).expanduser().absolute()
    return cache_dir / "models" / f"{name.replace('/', '--')}.gguf"
