"""The document from which Google's clients build themselves."""

from typing import Any

_METHODS = {"analyze": "AnalyzeComment", "suggestscore": "SuggestCommentScore"}


def document(root_url: str) -> dict[str, Any]:
    methods = {
        method: {
            "id": f"commentanalyzer.comments.{method}",
            "path": f"v1alpha1/comments:{method}",
            "httpMethod": "POST",
            "parameters": {},
            "parameterOrder": [],
            "request": {"$ref": f"{message}Request"},
            "response": {"$ref": f"{message}Response"},
        }
        for method, message in _METHODS.items()
    }
    schemas = [f"{message}{side}" for message in _METHODS.values() for side in ("Request", "Response")]
    return {
        "kind": "discovery#restDescription",
        "discoveryVersion": "v1",
        "id": "commentanalyzer:v1alpha1",
        "name": "commentanalyzer",
        "version": "v1alpha1",
        "title": "Muted, in the format of the Perspective Comment Analyzer API",
        "protocol": "rest",
        "rootUrl": root_url,
        "baseUrl": root_url,
        "servicePath": "",
        "basePath": "",
        "batchPath": "batch",
        "parameters": {"key": {"type": "string", "location": "query", "description": "API key."}},
        "schemas": {name: {"id": name, "type": "object", "properties": {}} for name in schemas},
        "resources": {"comments": {"methods": methods}},
    }
