"""Propose cleaning steps, apply them as one recipe, and export the result.

Nothing is imported here: a finding holds steps, and must load without a data library.
"""
