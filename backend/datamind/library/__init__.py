"""The Python API, for notebooks and scripts. The package's root exports its names."""
