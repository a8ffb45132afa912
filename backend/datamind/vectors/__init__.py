"""Turn texts into vectors, and find the nearest. Each heavy library is imported when it is first needed."""

from datamind.vectors.embedder import Embedder, Vectors
from datamind.vectors.embedding import Embedding
from datamind.vectors.store import Store

__all__ = ["Embedder", "Embedding", "Store", "Vectors"]
