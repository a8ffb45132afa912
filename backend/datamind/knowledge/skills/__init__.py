"""Written procedures that the assistant can load, and the small exact tools that they rely on."""

from datamind.knowledge.skills.skill import Broken, Skill
from datamind.knowledge.skills.skills import Listing, Skills

__all__ = ["Broken", "Listing", "Skill", "Skills"]
