"""Time what people wait for, against a real `serve` and in a real browser.

    python -m benchmarks.live SETS ARTICLES

SETS is a folder of labelled .jsonl(.gz) sets, and ARTICLES a folder of PDFs. Chromium must be on the PATH.
"""

import argparse
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.scale import collection
from benchmarks.scale.sites import call, installation, peak_megabytes
from benchmarks.scale.timing import p95
from tests.installation import Installation

REPEATS = 5
SMALL_TOPIC, LARGE_TOPIC = 2_000, 25_000
KEY_PRESSES, MS_BETWEEN_KEYS = 40, 700  # quicker than anyone reads
SETTLING_SECONDS = 10  # workers load their models after they report for work
POLL_SECONDS = 0.05
TIME_EACH_KEY = """
window.waits = [];
const shown = () => document.querySelector("article.paper:not([hidden])");
addEventListener("keydown", async ({ timeStamp }) => {
  const before = shown();
  do await new Promise(requestAnimationFrame); while (shown() === before);
  setTimeout(() => waits.push(performance.now() - timeStamp)); // once that frame is painted
}, true);
"""


def seconds(action: Callable[..., object], *args: Any) -> float:
    started = time.perf_counter()
    action(*args)
    return time.perf_counter() - started


def spread(times: list[float]) -> str:
    return f"median {median(times):.2f} s, longest {max(times):.2f} s"


def wait_for_none(site: Installation, rows: str) -> None:
    while site.count(rows):
        time.sleep(POLL_SECONDS)


def wait_for_work(site: Installation) -> None:
    wait_for_none(site, "jobs_job WHERE state IN ('waiting', 'running') AND queue IN ('pdf', 'panels', 'ranking')")


def add_and_train(site: Installation, topic: str, path: Path) -> None:
    site.run("add", "--topic", topic, path)
    site.run("train", "--topic", topic)


def start_afresh(site: Installation, browser: Browser) -> Page:
    """A running site that has nothing left to do, and an admin's page on it."""
    site.serve()
    site.wait_for_workers()
    time.sleep(SETTLING_SECONDS)
    wait_for_work(site)
    page = browser.new_page(base_url=site.address)
    session = call(site, "pages:sessions").value["admin"]
    page.context.add_cookies([{"name": "figtriage_session", "value": session, "url": site.address}])
    return page


def decide_and_rerank(site: Installation, page: Page) -> None:
    old = site.query("SELECT model_id FROM classification_topic")[0][0]
    page.keyboard.press("r")
    wait_for_none(site, f"classification_prediction WHERE model_id = {old}")


def time_reranking(site: Installation, page: Page) -> None:
    page.goto("/topics/1/review/", wait_until="networkidle")
    times = [seconds(decide_and_rerank, site, page) for _ in range(REPEATS)]
    print(f"Decision to re-ranked queue, {SMALL_TOPIC:,} papers, half of them decided: {spread(times)}")


def upload(site: Installation, page: Page, pdfs: list[Path]) -> None:
    expected = site.count("documents_paperfile") + len(pdfs)
    page.locator("input[type=file]").first.set_input_files(pdfs)
    while site.count("documents_paperfile WHERE state = 'done'") < expected:
        page.wait_for_timeout(1000 * POLL_SECONDS * min(len(pdfs), 4))  # asking often would slow a long upload


def upload_and_look(site: Installation, page: Page, pdf: Path) -> None:
    upload(site, page, [pdf])
    [(paper,)] = site.query("SELECT paper_id FROM documents_paperfile ORDER BY id DESC LIMIT 1")
    page.goto(f"/topics/1/papers/{paper}/")


def time_pdfs(site: Installation, page: Page, pdfs: list[Path]) -> None:
    single, many, times = pdfs[:REPEATS], pdfs[REPEATS:], []
    for pdf in single:
        page.goto("/topics/1/add/")
        times.append(seconds(upload_and_look, site, page, pdf))
    print(f"One uploaded PDF to its gallery: {spread(times)}")
    page.goto("/topics/1/add/")
    uploaded = len(many) / seconds(upload, site, page, many)
    wait_for_work(site)
    page.goto("about:blank")
    extract = ("extract", "--workers", 2, "--out", site.folder / "extracted")
    start_up, whole = seconds(site.run, *extract, *many[:2]), seconds(site.run, *extract, *many)
    extracted = (len(many) - 2) / (whole - start_up)
    print(f"{len(many)} PDFs through the browser: {uploaded:.2f} a second")
    print(
        f"  {uploaded * whole / len(many):.0%} of `extract --workers 2`, {uploaded / extracted:.0%} less its start-up"
    )


def time_key_presses(page: Page) -> None:
    page.goto("/topics/1/review/", wait_until="networkidle")
    page.evaluate(TIME_EACH_KEY)
    for number in range(KEY_PRESSES):
        page.keyboard.press("ri"[number % 2])
        page.wait_for_timeout(MS_BETWEEN_KEYS)
    waits = page.evaluate("waits")
    print(f"Key press to next paper, {LARGE_TOPIC:,} papers: median {median(waits):.0f} ms, p95 {p95(waits):.0f} ms")


def describe_processes(site: Installation) -> None:
    serve = psutil.Process(site.processes[-1].pid)
    web = [child for child in serve.children(recursive=True) if "web" in child.cmdline()]
    with_torch = [child for child in web if any("libtorch" in part.path for part in child.memory_maps())]
    print(f"Largest process {peak_megabytes(serve.pid):,.0f} MB; {len(with_torch)} of {len(web)} web ones have torch")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", type=Path)
    parser.add_argument("articles", type=Path)
    options = parser.parse_args()
    records, pdfs = collection.real_records(options.sets), sorted(options.articles.resolve().glob("*.pdf"))

    def abstracts(site: Installation, count: int, labelled: int) -> Path:
        return collection.write_set(site.folder / "set.jsonl", collection.papers(records, count), labelled)

    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with installation(Path(folder, "small")) as site:
            print(f"--help: {spread([seconds(site.run, '--help') for _ in range(REPEATS)])}")
            add_and_train(site, "Small", abstracts(site, SMALL_TOPIC, SMALL_TOPIC // 2))
            page = start_afresh(site, browser)
            time_reranking(site, page)
            time_pdfs(site, page, pdfs)
            describe_processes(site)
            site.stop()
            print(f"Second start of `serve`, to its first answer: {seconds(site.serve):.1f} s")
        with installation(Path(folder, "labelled")) as site:
            taken = seconds(add_and_train, site, "Labelled", abstracts(site, LARGE_TOPIC, LARGE_TOPIC))
            print(f"{LARGE_TOPIC:,} labelled abstracts imported, trained on and ranked: {taken:.0f} s")
        with installation(Path(folder, "large")) as site:
            add_and_train(site, "Large", abstracts(site, LARGE_TOPIC, SMALL_TOPIC))
            time_key_presses(start_afresh(site, browser))


if __name__ == "__main__":
    main()
