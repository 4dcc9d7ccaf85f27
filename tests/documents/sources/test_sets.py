import gzip
import json

import pytest

from documents.sources import content
from documents.sources.records import UnreadableFile
from documents.sources.sets import read_set

PAPER = {
    "pmid": 123,
    "doi": "10.1000/ABC",
    "title": "Sox9\u2028in the limb",
    "year": "2020",
    "captions": ["Figure 1. Limbs."],
    "figure_words": ["10000100000"],
    "panel_counts": {"gel": 2},
    "entities": [["Sox9", "Gene"]],
    "label": 1,
    "split": "train",
    "unknown": {},
}


def lines(*papers):
    return "\n".join(json.dumps(paper, ensure_ascii=False) for paper in papers).encode()


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: data.decode().encode("utf-16")])
def test_every_field_is_read(pack):
    (record,) = read_set(pack(lines(PAPER)))
    assert (record.pmid, record.doi, record.title, record.year) == ("123", "10.1000/abc", "Sox9 in the limb", 2020)
    assert (record.captions, record.figure_words) == (["Figure 1. Limbs."], ["10000100000"])
    assert (record.panel_counts, record.entities) == ({"gel": 2}, [("Sox9", "Gene")])
    assert (record.label, record.split, record.problem) == (1, "train", "")


def test_labels_may_be_numbers_words_or_missing():
    papers = [{"label": 0}, {"label": True}, {"label": 1.0}, {"label": None}, {"decision": "maybe"}]
    decisions = [record.decision for record in read_set(lines(*papers))]
    assert decisions == ["irrelevant", "relevant", "relevant", "", "maybe"]


def test_a_bad_line_is_reported_and_spoils_no_other():
    data = lines(PAPER) + b"\n\n{broken\n" + lines({"title": "T", "figure_words": ["101"]}, [1], {"label": 7}, PAPER)
    records = read_set(data)
    assert [record.place for record in records if record.problem] == ["line 3", "line 4", "line 5", "line 6"]
    assert records[2].title == "T" and "figure_words" in records[2].problem
    assert records[-1].pmid == "123"


def test_text_that_no_database_takes_is_cleaned():
    assert read_set(rb'{"title": "a\u0000b \ud800c"}')[0].title == "ab c"


@pytest.mark.parametrize(
    ("data", "cause"), [(b"\n", "empty"), (gzip.compress(lines(PAPER))[:40], "damaged"), (b"a,b", "one JSON object")]
)
def test_an_unreadable_set_names_the_cause(data, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read_set(data)


def test_a_gzip_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(content, "MAX_FILE_BYTES", 1000)
    with pytest.raises(UnreadableFile, match="Split it"):
        read_set(gzip.compress(b" " * 2000))
