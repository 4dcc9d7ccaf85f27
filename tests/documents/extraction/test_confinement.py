import multiprocessing
import subprocess
import sys
import threading
import time

import psutil
import pymupdf
import pytest

from documents.extraction import confinement, problems
from documents.extraction.confinement import read_confined
from documents.extraction.reading import read_document
from tests.pdfs import FIGURES, TITLE, make_pdf

PDF = make_pdf()


def with_endless_drawing():
    """An article whose first figure takes minutes to paint."""
    pdf = pymupdf.open(stream=PDF)
    xref = pdf[1].get_contents()[-1]
    pdf.update_stream(xref, pdf.xref_stream(xref) + b" 0 0 m 595 842 l 0 842 l f" * 300_000)
    return pdf.tobytes(deflate=True)


def names(document):
    return [problem.name for problem in document.problems]


def is_busy(process):
    return process.cpu_times().user > 1.5


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_it_reads_what_the_unconfined_reader_does_and_keeps_its_child():
    assert read_confined(PDF) == read_document(PDF)
    child = confinement._local.reader.process
    assert names(read_confined(b"")) == ["empty"]
    assert confinement._local.reader.process is child


def test_a_hang_keeps_the_text_and_the_next_file_is_read(monkeypatch):
    monkeypatch.setattr(problems, "MAX_SECONDS", 2)
    document = read_confined(with_endless_drawing())
    assert (names(document), document.title) == (["timed_out"], TITLE)
    assert [figure.caption for figure in document.figures] == [caption for caption, _ in FIGURES]
    assert names(read_confined(PDF)) == []


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the limit")
def test_running_out_of_memory_is_a_problem(monkeypatch):
    pdf = pymupdf.open(stream=PDF)
    pdf[1].set_mediabox(pymupdf.Rect(0, 0, 3000, 3000))
    with monkeypatch.context() as patch:
        patch.setattr(problems, "MAX_MEMORY", 110 * 2**20)
        assert names(read_confined(pdf.tobytes())) == ["out_of_memory"]
    assert names(read_confined(PDF)) == []


def test_a_crash_is_a_problem():
    read_confined(PDF)
    threading.Timer(0.3, confinement._local.reader.process.kill).start()
    assert names(read_confined(with_endless_drawing())) == ["crashed"]


def test_it_works_in_a_daemonic_process():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(read_confined, [PDF]).title == TITLE


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere the child lives until its time limit")
def test_a_busy_child_dies_with_its_parent(tmp_path):
    (path := tmp_path / "slow.pdf").write_bytes(with_endless_drawing())
    script = f"from {confinement.__name__} import read_confined; read_confined(open({str(path)!r}, 'rb').read())"
    parent = subprocess.Popen([sys.executable, "-c", script], cwd=confinement.IMPORT_ROOT)
    wait_until(lambda: any(map(is_busy, psutil.Process(parent.pid).children())))
    [child] = psutil.Process(parent.pid).children()
    parent.kill()
    parent.wait()
    wait_until(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)
