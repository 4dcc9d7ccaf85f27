"""None of these tests may use the database, which pytest-django would refuse."""

import gzip
import json

import pytest
from django.core.management import CommandError, call_command

from classification.methods.evaluation.labelled_set import FIELDS
from classification.methods.evaluation.measures import MEASURES
from classification.methods.evidence import FIGURES
from tests.classification.methods.generated import generate


@pytest.fixture
def write_set(tmp_path):
    def write(*extra_lines, split=True):
        papers, labels = generate(90, signal=[FIGURES], prevalence=0.3, clarity=1)
        lines = [
            json.dumps(
                {name: getattr(paper, name) for name in FIELDS}
                | {"label": int(label), "split": ("train" if i % 3 else "test") if split else None}
            )
            for i, (paper, label) in enumerate(zip(papers, labels, strict=True))
        ]
        path = tmp_path / "set.jsonl.gz"
        path.write_bytes(gzip.compress("\n".join([*lines, *extra_lines]).encode()))
        return str(path)

    return write


@pytest.fixture
def run(capsys):
    def run(*arguments):
        call_command(*arguments, "--json")
        return json.loads(capsys.readouterr().out)

    return run


def test_evaluate_prints_every_metric_and_can_ignore_a_field(write_set, run):
    result = run("evaluate", write_set(), "--folds", "3", "--rounds", "2")
    assert set(MEASURES) <= set(result)
    assert (result["folds"], result["roc_auc"]) == (6, 1)
    assert run("evaluate", write_set(), "--rounds", "1", "--without", "figure_words", "captions")["roc_auc"] < 0.7


def test_evaluate_uses_the_sets_own_split_and_a_methods_options(write_set, run):
    assert run("evaluate", write_set(), "--split", "--method", "nb", "--text", "captions")["folds"] == 1
    with pytest.raises(CommandError, match="no split of its own"):
        run("evaluate", write_set(split=False), "--split")


def test_a_faulty_line_fails_the_command_after_the_rest_is_measured(write_set, capsys):
    with pytest.raises(CommandError, match="faulty: 1"):
        call_command("evaluate", write_set("{broken", '{"title": "No label"}'), "--split")
    printed = capsys.readouterr()
    assert "default on 90 papers, 27 relevant" in printed.out
    assert "line 91" in printed.err
    assert "no label: 1" in printed.err


def test_simulate_prints_the_work_saved(write_set, run):
    assert run("simulate", write_set())["wss95"] > 0.5


@pytest.mark.parametrize("command", ["evaluate", "simulate"])
def test_a_missing_or_empty_file_is_named(command, tmp_path):
    with pytest.raises(CommandError, match=r"absent\.jsonl cannot be read"):
        call_command(command, tmp_path / "absent.jsonl")
    (tmp_path / "empty.jsonl").touch()
    with pytest.raises(CommandError, match="empty"):
        call_command(command, tmp_path / "empty.jsonl")


def test_a_named_label_is_taken_from_each_lines_labels(tmp_path, run):
    papers, labels = generate(60, prevalence=0.3, clarity=1)
    body = {"sections": [{"heading": "Methods", "text": "Mice were bred.", "page": 2}], "mesh": ["Mice"]}
    lines = [
        body | {"title": paper.title, "abstract": paper.abstract, "label": 1, "labels": {"go": int(label)}}
        for paper, label in zip(papers, labels, strict=True)
    ]
    path = tmp_path / "set.jsonl"
    path.write_text("\n".join(map(json.dumps, [*lines, {"title": "Unknown", "label": 1, "labels": {"mgi": 1}}])))
    result = run("evaluate", path, "--label", "go", "--rounds", "1")
    assert (result["papers"], result["relevant"]) == (60, labels.sum())
    with pytest.raises(CommandError, match="the label “gxd”"):
        run("simulate", path, "--label", "gxd")
