"""Entities and their relations: those that the user stored, and those that the datasets give by themselves."""

from datamind.knowledge.graph.graph import Graph
from datamind.knowledge.graph.triple import Direction, Entity, Statement, Triple, TriplePage

__all__ = ["Direction", "Entity", "Graph", "Statement", "Triple", "TriplePage"]
