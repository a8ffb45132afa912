"""Propose cleaning steps, apply them as one recipe, and write that as a file and a script.

Nothing is imported here: a finding holds steps, and must load without a data library.
"""
