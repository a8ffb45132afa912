"""One registry of tools, and the one point through which every call of them passes."""
