"""What a backup holds: a zip of manifest.json, a JSON Lines file for each table, and the stored files."""

import json
from typing import TypedDict
from zipfile import ZipFile

FORMAT = "Figtriage backup"
VERSION = 1
MANIFEST = "manifest.json"
FILES = "files/"


class ArchiveError(Exception):
    """With a message for the admin."""


class TableEntry(TypedDict):
    columns: list[str]
    rows: int


class Manifest(TypedDict):
    format: str
    version: int
    created_at: str
    migrations: dict[str, str]  # the last of each app, which says what its tables looked like
    tables: dict[str, TableEntry]
    files: int


def rows_member(label: str) -> str:
    return f"tables/{label}.jsonl"


def read_manifest(archive: ZipFile) -> Manifest:
    manifest = json.loads(archive.read(MANIFEST)) if MANIFEST in archive.namelist() else None
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise ArchiveError("It is a zip, but not a Figtriage backup.")
    return manifest  # type: ignore[return-value]
