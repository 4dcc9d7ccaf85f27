import io
import json
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from documents.extraction.batch import distinct_stems
from documents.extraction.images import decode
from documents.extraction.panel_types import figure_word
from documents.extraction.reading import read_document
from tests.documents.extraction.test_jats import ARTICLE
from tests.pdfs import TITLE, make_pdf


def extract(tmp_path, files, *options):
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        if data is not None:
            (tmp_path / name).write_bytes(data)
    paths = [str(tmp_path / name) for name in files]
    call_command("extract", *paths, "--out", str(tmp_path / "out"), *options, stderr=io.StringIO())


def result(tmp_path, stem):
    return json.loads((tmp_path / "out" / f"{stem}.json").read_text("utf-8"))


def test_a_pdf_becomes_json_and_images(tmp_path):
    extract(tmp_path, {"10.5555_example.1.pdf": make_pdf()})
    written = result(tmp_path, "10.5555_example.1")
    figure = written["figures"][0]
    height, width, _ = decode((tmp_path / "out" / figure["image"]).read_bytes()).shape
    assert (written["title"], written["problems"], figure["label"], figure["page"]) == (TITLE, [], "Figure 1", 2)
    assert [panel["letter"] for panel in figure["panels"]] == ["A", "B", "C"]
    assert figure["panels"][2]["caption"] == "(C) A stained section."
    assert all(panel["box"][2] <= width and panel["box"][3] <= height for panel in figure["panels"])
    assert figure["figure_word"] == figure_word(panel["type"] for panel in figure["panels"])


def test_an_image_is_one_panel_without_splitting_and_is_found_beside_its_article(tmp_path):
    image = read_document(make_pdf()).figures[0].image
    extract(tmp_path, {"two.jpg": image, "article.xml": ARTICLE.encode()}, "--no-split")
    assert [len(figure["panels"]) for figure in result(tmp_path, "two")["figures"]] == [1]
    assert [len(figure["panels"]) for figure in result(tmp_path, "article")["figures"]] == [0, 1]


def test_workers_finish_the_batch_past_bad_files_and_equal_names(tmp_path):
    titles = ["Limb buds of the mouse embryo", "Wing discs of the fly larva"]
    files = {"empty.pdf": b"", "absent.pdf": None} | {f"{t}/paper.pdf": make_pdf(title=t, figures=[]) for t in titles}
    with pytest.raises(CommandError, match="2 of 4"):
        extract(tmp_path, files, "--workers", "2")
    assert [result(tmp_path, stem)["title"] for stem in ("paper", "paper-2")] == titles
    assert [result(tmp_path, stem)["problems"][0]["name"] for stem in ("empty", "absent")] == [
        "empty",
        "unreadable_file",
    ]


def test_a_new_name_never_takes_another_files_own():
    assert distinct_stems([Path("a.pdf"), Path("A.xml"), Path("a-2.pdf")]) == ["a", "A-3", "a-2"]
