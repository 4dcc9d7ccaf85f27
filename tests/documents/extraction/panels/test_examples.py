import shutil
from pathlib import Path

import numpy as np
import pytest

from documents.extraction.images import encode
from documents.extraction.panels import examples
from documents.extraction.panels.examples import RetrainingError, read_examples

IMAGE = encode(np.zeros((20, 30, 3), np.uint8))


@pytest.fixture(params=["folder", "zip"])
def read(request, tmp_path):
    def read(files):
        source = tmp_path / "panels"
        source.mkdir()
        for name, data in files.items():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_bytes(data)
        if request.param == "zip":
            source = Path(shutil.make_archive(source, "zip", tmp_path, "panels"))
        return [(example.type, example.article, example.crop.shape) for example in read_examples(source)]

    return read


def test_subfolders_name_the_types_and_files_the_articles(read):
    files = {"Gel or blot/PMC1_fig2_p0.JPG": IMAGE, "whole-mount/embryo.jpg": IMAGE}
    clutter = {"__MACOSX/whole-mount/._embryo.jpg": b"", ".DS_Store": b"", "notes.txt": b"hello"}
    assert read(files | clutter) == [("gel_blot", "PMC1", (20, 30, 3)), ("whole_mount", "embryo", (20, 30, 3))]


@pytest.mark.parametrize(
    "sheet",
    [
        b"image\ttype\tarticle\nall/a.jpg\tline_chart\tPMC7\n",
        b"Our panels\r\n\r\nArticle;Type;Image\r\nPMC7;Line chart;all\\a.jpg\r\n;;\r\n",
        'image,type,article\n"./all/a.jpg", LINE_CHART ,PMC7'.encode("utf-16"),
    ],
)
def test_a_sheet_is_read_however_it_was_saved(read, sheet):
    assert read({"labels.tsv": sheet, "all/a.jpg": IMAGE}) == [("line_chart", "PMC7", (20, 30, 3))]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "no labelled images"),
        ({"westerns/a.jpg": IMAGE}, "“westerns” is not a panel type"),
        ({"plate/a.jpg": b"text"}, "plate/a.jpg cannot be read"),
        ({"labels.tsv": b"file\tclass\n"}, "needs a header"),
        ({"labels.tsv": b"image\ttype\na.jpg\n", "a.jpg": IMAGE}, "row 2: “” is not a panel type"),
        ({"labels.tsv": b"image\ttype\n../a.jpg\tplate\n", "../a.jpg": IMAGE}, "row 2: there is no image"),
    ],
)
def test_a_fault_is_named(read, files, cause):
    with pytest.raises(RetrainingError, match=cause):
        read(files)


@pytest.mark.parametrize(("limit", "cause"), [("MAX_PANELS", "more than 1 panels"), ("MAX_FILE_BYTES", "larger than")])
def test_limits_are_enforced(read, monkeypatch, limit, cause):
    monkeypatch.setattr(examples, limit, 1)
    with pytest.raises(RetrainingError, match=cause):
        read({"plate/a.jpg": IMAGE, "plate/b.jpg": IMAGE})


def test_another_kind_of_file_is_refused(tmp_path):
    (tmp_path / "panel.jpg").write_bytes(IMAGE)
    with pytest.raises(RetrainingError, match="neither a folder nor a zip"):
        list(read_examples(tmp_path / "panel.jpg"))
