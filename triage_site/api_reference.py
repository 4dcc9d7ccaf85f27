"""The API's OpenAPI document as a page of the site."""

from collections import defaultdict
from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator

Schema = dict[str, Any]


@cache
def document() -> Schema:
    return SchemaGenerator().get_schema(public=True)


def resolved(schema: Schema) -> Schema:
    if reference := schema.get("$ref"):
        return document()["components"]["schemas"][reference.rpartition("/")[2]]
    if parts := schema.get("allOf") or schema.get("oneOf"):
        return resolved(parts[0]) | {"description": schema.get("description", "")}
    return schema


def field(name: str, schema: Schema, required: bool = False) -> dict[str, Any]:
    schema = resolved(schema)
    # A list of choices is described by repeating them, a line each.
    description = schema.get("description", "").partition("* `")[0]
    kind = ", ".join(map(str, schema.get("enum", []))) or schema.get("format") or schema.get("type", "any")
    return {"name": name, "kind": kind, "description": description, "required": required}


def fields(body: Schema, marks_required: bool = False) -> list[dict[str, Any]]:
    """Of a request or reply; for a list or a page of results, those of one item."""
    content: Schema = next(iter(body.get("content", {}).values()), {})
    schema = resolved(content.get("schema", {}))
    if "next" in schema.get("properties", {}):
        schema = schema["properties"]["results"]
    schema = resolved(schema.get("items", schema))
    required = schema.get("required", []) if marks_required else []
    return [field(name, one, name in required) for name, one in schema.get("properties", {}).items()]


def described(method: str, path: str, operation: Schema) -> dict[str, Any]:
    status, reply = next(iter(operation["responses"].items()))
    in_query = [one for one in operation.get("parameters", []) if one["in"] == "query"]
    tables = {
        "Query": [field(one["name"], one["schema"] | {"description": one.get("description", "")}) for one in in_query],
        "Request": fields(operation.get("requestBody", {}), marks_required=True),
        f"Reply ({status})": fields(reply),
    }
    return {"method": method.upper(), "path": path, "description": operation.get("description", ""), "tables": tables}


@require_safe
def api_reference(request: HttpRequest) -> HttpResponse:
    sections: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for path, operations in document()["paths"].items():
        resource = path.removeprefix("/api/").replace("topics/{topic_id}/", "topic ").partition("/")[0]
        sections["topics" if resource == "topic " else resource] += [
            described(method, path, operation) for method, operation in operations.items()
        ]
    return render(request, "api.html", {"sections": dict(sections)})
