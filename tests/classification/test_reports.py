import csv
import io

import pytest
from django.urls import reverse

from classification.lifecycle.recipe import Recipe
from classification.models import Origin, Topic
from classification.reports.measuring import measure
from classification.reports.running import request_report
from classification.reports.tables import TABLES
from classification.spreadsheets import safe_cell
from classification.topics.deciding import decide
from classification.views.reports import SECTIONS
from documents.models import Figure, Paper
from tests.classification.labelling import add_decided, settle
from tests.factories import add_figure, add_paper, add_papers, some_text

HOSTILE_TITLE = '=HYPERLINK("x") <b>bold</b>'


def reported(topic, *methods, **settings):
    report = request_report(topic, [Recipe.of(method) for method in methods], **{"folds": 2, "rounds": 1, **settings})
    settle(topic)
    report.refresh_from_db()
    return report


@pytest.fixture
def odd_one(topic):
    """Among illustrated papers, a relevant one that only its figure gives away."""
    kept, rejected = add_decided(topic, 24, 24)
    odd = add_paper(topic, title=HOSTILE_TITLE, abstract=some_text(False, 0), pmid="7")
    decide(topic, {odd.pk: "relevant"}, None)
    for membership in [*kept, *rejected, odd]:
        caption = some_text(membership in kept, membership.pk)
        add_figure(membership.paper, caption, ["histogram" if membership in rejected else "whole_mount"])
    return odd.paper


def test_a_report_finds_the_odd_paper_and_what_tells_the_classes_apart(topic, odd_one):
    results = reported(topic, "default", "nb").results
    default, bayes = results["methods"]
    assert {"sources": ["figures"], "papers": [odd_one.pk]} in default["found_by"]
    assert [error["paper"] for error in bayes["errors"]["missed"]] == [odd_one.pk]
    assert bayes["against_first"]["f1"]["difference"] == pytest.approx(bayes["mean"]["f1"] - default["mean"]["f1"])
    word = max(results["figure_words"], key=lambda word: word["z"])
    assert (word["name"], word["relevant_figures"], word["irrelevant_figures"]) == ("00000001000", 25, 0)
    assert set(Figure.objects.filter(pk__in=word["examples"]).values_list("figure_word", flat=True)) == {word["name"]}
    assert next(term for term in results["terms"]["captions"] if term["name"] == "embryo")["z"] > 1.96


def test_every_page_and_table_shows_and_a_title_stays_text(topic, odd_one, client_for, django_assert_max_num_queries):
    report, admin = reported(topic, "nb", "default"), client_for("admin")
    pages, tables = {}, {}
    for section in SECTIONS:
        with django_assert_max_num_queries(10):
            pages[section] = admin.get(reverse("report-section", args=[topic.pk, report.pk, section])).text
    for name in TABLES:
        text = admin.get(reverse("report-table", args=[topic.pk, report.pk, name])).content.decode("utf-8-sig")
        tables[name] = list(csv.DictReader(io.StringIO(text)))
    assert all(tables.values())
    assert "&lt;b&gt;bold" in pages["errors"]
    assert "&lt;b&gt;bold" in pages["sources"]
    assert f"word=00000001000&amp;topic={topic.pk}" in pages["figure-words"]
    assert "q=%22embryo%22" in pages["terms"]
    assert "own model and cut-off" in pages["errors"]
    assert (tables["errors"][0]["pmid"], tables["errors"][0]["title"]) == ("7", f"'{HOSTILE_TITLE}")
    assert min(float(term["z"]) for term in tables["terms"]) < 0
    assert float(tables["measures"][0]["f1_mean"]) == report.results["methods"][0]["mean"]["f1"]


def test_each_protocol_parts_the_papers_its_own_way(topic):
    kept, rejected = add_decided(topic, 10, 10)
    assert "two publication years" in reported(topic, "nb", protocol="past_to_recent").problem
    Paper.objects.update(year=2001)
    Paper.objects.filter(memberships__in=[*kept[:2], *rejected[:2]]).update(year=2020)

    def test_sizes(**settings):
        return [fold["test_size"] for fold in reported(topic, "nb", **settings).results["methods"][0]["folds"]]

    assert test_sizes(folds=4, rounds=2) == [5] * 8
    assert test_sizes(protocol="half_and_half", rounds=3) == [10] * 3
    assert test_sizes(protocol="past_to_recent") == [4]


def audit_a_low_scorer(topic, verdict):
    (drawn,) = add_papers(topic, 1, False)
    decide(topic, {drawn.pk: verdict}, None, Origin.SAMPLED, details={drawn.pk: {"chance": 0.05}})


def test_prevalence_is_as_given_or_as_the_decisions_and_the_audit_show(topic):
    add_decided(topic, 6, 6)
    assert reported(topic, "nb").results["prevalence"] == 0.5
    assert reported(topic, "nb", prevalence=0.035).results["prevalence"] == 0.035
    audit_a_low_scorer(topic, "irrelevant")
    assert reported(topic, "nb").results["prevalence"] == pytest.approx(6 / 32)


def test_a_report_measures_the_cutoff_in_use_and_counts_an_audited_miss_for_many(topic):
    add_decided(topic, 40, 40)
    model = settle(topic)
    report = reported(topic, "default")
    used = report.results["in_use"]
    assert (used["model"], used["cutoff"]) == (str(model), model.cutoff)
    assert reported(topic, "nb").results["in_use"] is None

    report.topic.model.cutoff = 0.5
    assert measure(report)["in_use"]["recall"] == 1
    audit_a_low_scorer(topic, "relevant")
    assert measure(report)["in_use"]["recall"] == pytest.approx(40 / 60)


def test_a_method_without_its_source_does_not_spoil_the_report(topic):
    add_decided(topic, 3, 3)
    results = reported(topic, "c_img", "nb").results
    assert [method["title"] for method in results["methods"]] == ["Naive Bayes"]
    assert "needs Figure-words" in results["refused"][0]["problem"]
    assert "needs Figure-words" in reported(topic, "c_img").problem


def test_more_folds_than_papers_of_a_kind_are_refused_at_once(topic, client_for):
    add_decided(topic, 3, 9)
    admin, asked = client_for("admin"), {"protocol": "cross_validation", "folds": 5, "rounds": 1}
    page = admin.post(reverse("reports", args=[topic.pk]), asked | {"method": "nb"})
    api = admin.post(f"/api/topics/{topic.pk}/reports/", asked | {"methods": [{"method": "nb"}]}, "application/json")
    assert (page.status_code, api.status_code, topic.reports.count()) == (200, 400, 0)
    assert all("5 folds need at least 5 relevant" in reply.text for reply in (page, api))


def test_a_hidden_field_does_not_stop_a_report(topic, page_for):
    add_decided(topic, 3, 3)
    page = page_for("admin")
    page.goto(reverse("reports", args=[topic.pk]))
    page.get_by_label("Folds", exact=True).fill("-1.5")
    page.get_by_label("Protocol").select_option("half_and_half")
    page.get_by_role("button", name="Make the report").click()
    page.get_by_role("heading", name="Half and half").wait_for()


def test_methods_that_score_different_papers_get_no_stars(topic, client_for):
    kept, rejected = add_decided(topic, 12, 12)
    for number, membership in enumerate(kept[:8] + rejected[:8]):
        add_figure(membership.paper, panel_types=["plate" if number % 2 else "histogram"])
    report, admin = reported(topic, "nb", "c_img", rounds=5), client_for("admin")
    page = admin.get(reverse("report", args=[topic.pk, report.pk])).text
    assert "do not compare" in page
    assert not any(sign in page for sign in ("*&thinsp;", "t-test", "number best"))
    assert list(TABLES["significance"](report.results)) == []


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t1", "\r1", "  =1", "＝1"])
def test_text_that_a_spreadsheet_would_run_gets_an_apostrophe(text):
    assert safe_cell(text) == f"'{text}"


@pytest.mark.parametrize("value", ["Shh-/- mice", "", -1.5, None])
def test_other_cells_are_left_alone(value):
    assert safe_cell(value) == value


def test_a_report_tests_the_default_method_with_the_description_that_it_ranks_by(topic):
    add_decided(topic, 2, 2)
    described = reported(topic, "default").results["methods"][0]["curve"]
    Topic.objects.update(description="")
    assert reported(topic, "default").results["methods"][0]["curve"] != described
