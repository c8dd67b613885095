"""The small graph on which the analyses of structure show their examples."""

from sepset_core.models import Document

SPRINKLER: Document = {
    "kind": "bayesian_network",
    "variables": ["cloudy", "rain", "sprinkler", "wet"],
    "edges": [["cloudy", "rain"], ["cloudy", "sprinkler"], ["rain", "wet"], ["sprinkler", "wet"]],
}
