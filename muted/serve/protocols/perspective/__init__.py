"""Google's Perspective API (Comment Analyzer, v1alpha1)."""

from muted.serve.protocols.perspective.errors import error_response
from muted.serve.protocols.perspective.routing import BATCH_PATH, DISCOVERY_PATH, PREFIX, routes

__all__ = ["BATCH_PATH", "DISCOVERY_PATH", "PREFIX", "error_response", "routes"]
