import subprocess
import sys

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from classification.models import Report
from jobs.running import work_off
from tests.classification.labelling import add_decided, settle


@pytest.fixture
def api(topic, client_for):
    admin = client_for("admin")

    def call(method, path, body=None):
        return getattr(admin, method)(f"/api/topics/{topic.pk}/{path}", body, content_type="application/json")

    return call


def test_a_model_is_trained_compared_promoted_and_rolled_back_through_the_api(topic, api):
    add_decided(topic, 5, 5)
    first = settle(topic)
    asked = api("post", "models/", {"method": "nb", "options": {"text": "abstract"}})
    assert (asked.status_code, asked.json()["state"]) == (202, "training")
    work_off()
    path = f"models/{asked.json()['id']}/"
    model = api("get", path).json()
    assert (model["state"], model["in_use"], model["relevant"]) == ("ready", False, 5)
    assert len(api("get", f"reports/{model['report']}/").json()["results"]["methods"]) == 2
    assert api("get", f"{path}papers/").json()["count"] == 10
    assert api("post", f"{path}promote/").json()["in_use"]
    assert api("post", "models/pin/").status_code == 204
    assert api("get", path).json()["pinned"]
    assert api("delete", path).status_code == 400
    assert api("post", "models/roll-back/").json()["id"] == first.pk
    work_off()
    assert api("delete", path).status_code == 204
    assert [model["id"] for model in api("get", "models/").json()["results"]] == [first.pk]


def test_a_report_is_made_through_the_api(topic, api):
    add_decided(topic, 4, 4)
    asked = api("post", "reports/", {"methods": [{"method": "nb"}], "protocol": "half_and_half", "rounds": 2})
    work_off()
    assert api("get", f"reports/{asked.json()['id']}/").json()["results"]["test_parts"] == 2
    assert [report["state"] for report in api("get", "reports/").json()["results"]] == ["ready"]


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("models/", {"method": "magic"}, "not a valid choice"),
        ("models/", {"method": "nb", "options": {"text": ["both"]}}, "must be auto or"),
        ("models/", {"method": "c_ta", "options": {"word_vectors": "vectors.bin"}}, "set on the server"),
        ("models/", [], "Expected a dictionary"),
        ("models/roll-back/", None, "no earlier model"),
        ("reports/", {}, "required"),
        ("reports/", {"methods": []}, "1 to 20 methods"),
        ("reports/", {"methods": [{}], "folds": 1000}, "less than or equal to 100"),
        ("reports/", {"methods": [{}], "prevalence": "NaN"}, "prevalence"),
    ],
)
def test_a_bad_request_is_told_its_fault(topic, api, path, body, cause):
    add_decided(topic, 1, 1)
    reply = api("post", path, body)
    assert (reply.status_code, cause in reply.text) == (400, True)


def test_methods_are_listed_without_the_options_that_name_a_file(client_for):
    methods = {method["name"]: method for method in client_for("viewer").get(reverse("api-methods")).json()}
    assert [option["name"] for option in methods["nb"]["options"]] == ["text", "match_negatives"]
    assert methods["c_ta"]["options"] == []


def test_the_report_form_makes_a_row_for_each_text_and_puts_the_recipe_in_use_first(topic, client_for):
    admin, url = client_for("admin"), reverse("reports", args=[topic.pk])
    form = {"method": ["nb", "default"], "text": ["abstract", "both"], "protocol": "cross_validation"}
    form |= {"folds": 2, "rounds": 1, "percent_relevant": "3.5"}
    assert "nothing to learn from" in admin.post(url, form).text
    add_decided(topic, 2, 2)
    settle(topic)
    assert "Waiting for its turn" in admin.post(url, form, follow=True).text
    report = Report.objects.get()
    titles = ["Default", "Naive Bayes (text: abstract)", "Naive Bayes (text: both)"]
    assert ([recipe.title for recipe in report.recipes], report.prevalence) == (titles, 0.035)


def test_pages_load_no_learning_library_and_explaining_no_torch():
    check = """
import sys, django
django.setup()
from classification.lifecycle import model_files
from classification import urls
assert "sklearn" not in sys.modules
model_files.warm_up()
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", check], check=True)


def test_an_admin_trains_compares_and_promotes_in_the_browser(topic, page_for):
    add_decided(topic, 5, 5)
    settle(topic)
    page = page_for("admin")
    page.goto(reverse("models", args=[topic.pk]))
    page.get_by_text("Choose a method").click()
    page.get_by_label("Naive Bayes nb").check()
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_text("Waiting for its turn")).to_be_visible()
    work_off()
    expect(page.get_by_text("Naive Bayes ranks as well as Default")).to_be_visible()
    page.get_by_role("link", name="See its curves").click()
    expect(page.locator(".chart .cartesianlayer")).to_have_count(4)
    page.go_back()
    page.get_by_role("button", name="Promote").click()
    expect(page.get_by_role("heading", name="Naive Bayes In use")).to_be_visible()
    page.get_by_role("button", name="Roll back to Default").click()
    expect(page.get_by_role("heading", name="Default In use")).to_be_visible()
