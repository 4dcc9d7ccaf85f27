"""The files inside zips and folders."""

import lzma
import os
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from documents.sources.content import MAX_FILE_BYTES, TOO_LARGE
from documents.sources.records import UnreadableFile

# A year of one database's PDFs is some 10,000 files and 30 GB.
MAX_MEMBERS = 50_000
# PDFs hardly shrink and text shrinks about tenfold; only a zip made to exhaust a disk goes far beyond.
MAX_COMPRESSION = 200
CLUTTER = {"__macosx", "thumbs.db", "desktop.ini"}
DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, NotImplementedError)


class Member(NamedTuple):
    name: str
    data: bytes = b""
    problem: str = ""


def is_clutter(name: str) -> bool:
    """What operating systems and Office leave in folders."""
    parts = PurePosixPath(name.replace("\\", "/").lower()).parts
    return any(part in CLUTTER or (part.startswith((".", "~$")) and part != "..") for part in parts)


def files_under(folder: Path) -> list[Path]:
    """Also in linked folders. A folder that cannot be opened is given as a file, so that reading it says why."""
    paths: list[Path] = []
    seen: set[Path] = set()
    walk = os.walk(folder, onerror=lambda error: paths.append(Path(error.filename)), followlinks=True)
    for parent, folders, names in walk:
        is_new = (real := Path(parent).resolve()) not in seen  # links may go round in a circle
        seen.add(real)
        folders[:] = sorted(name for name in folders if is_new and not is_clutter(name))
        paths += (Path(parent, name) for name in names if is_new and not is_clutter(name))
    return sorted(paths)


def unzip(archive: IO[bytes]) -> Iterator[Member]:
    """Each file in turn. Names are only labels: nothing is written under them."""
    try:
        opened = zipfile.ZipFile(archive)
    except DAMAGE as error:
        raise UnreadableFile("The zip is damaged or cut short. Download or compress it again.") from error
    with opened:
        members = [member for member in opened.infolist() if not member.is_dir() and not is_clutter(member.filename)]
        _check_size(members)
        for member in members:
            yield _read(opened, member)


def _check_size(members: list[zipfile.ZipInfo]) -> None:
    if not members:
        raise UnreadableFile("The zip holds no files.")
    if len(members) > MAX_MEMBERS:
        raise UnreadableFile(f"The zip holds more than {MAX_MEMBERS:,} files. Split it.")
    unpacked = sum(member.file_size for member in members)
    packed = max(member.header_offset + member.compress_size for member in members)
    if unpacked > max(MAX_COMPRESSION * packed, 2**20):
        raise UnreadableFile(f"The zip would unpack to more than {MAX_COMPRESSION} times its size.")


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Member:
    if member.file_size > MAX_FILE_BYTES:
        return Member(member.filename, problem=TOO_LARGE)
    try:
        with archive.open(member) as content:
            return Member(member.filename, content.read(MAX_FILE_BYTES))
    except DAMAGE:
        return Member(member.filename, problem="This part of the zip is damaged, or compressed in an unknown way.")
    except RuntimeError:
        return Member(member.filename, problem="The zip needs a password. Unpack it and add its files.")
