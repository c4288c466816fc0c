"""Every page in headless Chromium: `make test-browser`. Screenshots go to build/screenshots."""

import os
import shutil
from urllib.parse import quote

import pytest
from explored import HOSTILE, view_of
from playwright.sync_api import expect, sync_playwright

import sequela
from sequela.explorer.samples import named_paths
from served import runaway, serving
from support import ROOT

SIZES = {"wide": {"width": 1280, "height": 800}, "phone": {"width": 375, "height": 700}}
# Otherwise Chromium calls its maker's servers.
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
UNNAMED = """[...document.querySelectorAll("a, button, input:not([type=hidden]), select, textarea")]
    .filter(each => !(each.getAttribute("aria-label") || each.labels?.length || each.textContent.trim())).length"""

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def store(explored_path, tmp_path_factory):
    path = shutil.copytree(explored_path, tmp_path_factory.mktemp("browsed") / "store")
    sequela.Store(path).ingest(ROOT / "examples" / "site-notes.csv", domain="archaeology", workers=1)
    sequela.Store(path).learn(workers=1)
    return path


@pytest.fixture(scope="module")
def server(store):
    with serving(store, "--workers", "1", "--timeout", "120") as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert program, "install Chromium, or name its program in CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def page(browser, server):
    """Fails the test if a script fails, the policy blocks something, a dialogue opens or another host is called."""
    context = browser.new_context(base_url=server.url, viewport=SIZES["wide"])
    context.set_default_timeout(120_000)
    page, problems = context.new_page(), []
    page.on("pageerror", problems.append)
    page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda each: each.type != "error" or "status of 400" in each.text or problems.append(each.text))
    page.on("request", lambda request: request.url.startswith(server.url) or problems.append(request.url))
    yield page
    context.close()
    assert problems == []


def test_every_page_fits_a_desk_and_a_phone(page, store):
    paths = named_paths(view_of(store))
    assert {"site's page", "burst", "memories", "pair of ideas"} <= paths.keys()
    for name, path in paths.items():
        assert page.goto(path).status == 200, name
        assert page.evaluate(UNNAMED) == 0, name
        for size, viewport in SIZES.items():
            page.set_viewport_size(viewport)
            assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"], (name, size)
            page.screenshot(path=ROOT / "build" / "screenshots" / f"{name}, {size}.png", full_page=True)


def test_a_rule_leads_to_its_precedents(page, store):
    page.goto(named_paths(view_of(store))["rule"])
    expect(page.locator("h1")).to_contain_text("tsunami")
    page.locator(".passages a").first.click()
    expect(page.locator("h1")).to_contain_text("Earthquake")


def test_from_a_search_to_an_effect_by_keyboard(page):
    page.goto("/")
    page.keyboard.press("Tab")
    expect(page.locator(":focus")).to_have_text("Skip to the content")
    page.keyboard.press("/")
    page.keyboard.type("santiago\n")
    expect(page).to_have_url("/?q=santiago")
    page.locator(".chart a").first.focus()
    page.keyboard.press("End")
    expect(page.locator("figcaption output")).to_have_text("2015: 2 incidents")
    page.keyboard.press("Enter")
    expect(page.get_by_label("From", exact=True)).to_have_value("2015")
    page.locator(".source a", has_text="earthquake").first.press("Enter")
    page.locator(".causal .node:not(.subject) a").press("Enter")
    expect(page.locator("h1")).to_contain_text("Tsunami")


def test_filters_suggest_values_and_fold_away_on_a_phone(page):
    page.set_viewport_size(SIZES["phone"])
    page.goto("/")
    expect(page.get_by_label("Place", exact=True)).to_be_hidden()
    page.get_by_text("Filters", exact=True).click()
    page.get_by_label("Place", exact=True).fill("afg")
    expect(page.locator("#place-values option")).to_have_attribute("value", "Afghanistan")


def test_hostile_text_stays_text(page):
    page.goto("/?outlet=" + quote(HOSTILE))
    expect(page.locator(".source")).to_contain_text(HOSTILE)
    page.locator(".source a").first.click()
    page.get_by_role("link", name=f"Ivo {HOSTILE}", exact=True).click()
    expect(page.locator("h1")).to_have_text(f"Ivo {HOSTILE}")
    assert page.locator("main img").count() == 0


def test_pasted_text_gives_its_events(page):
    page.goto("/extract")
    page.get_by_label("Text").fill(text := f"Police arrested two men in Lima.\n{HOSTILE}")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".roles mark.trigger").first).to_have_text("arrested")
    expect(page.locator(".roles mark.object").first).to_contain_text("two men")
    expect(page.get_by_label("Text")).to_have_value(text)
    page.get_by_role("link", name="a record").click()
    expect(page.locator(".roles mark.trigger").first).to_have_text("excavated")


def test_a_prediction_has_precedents_and_a_query(page):
    page.goto("/predict")
    page.get_by_label("Event", exact=True).fill("An earthquake strikes Peru")
    page.keyboard.press("Enter")
    first = page.locator(".prediction").first
    expect(first.locator(".passages li").first).to_contain_text("→")
    first.get_by_text("The query behind it").click()
    expect(first.locator("pre")).to_contain_text("SELECT")


def test_the_editor_points_at_an_error_and_downloads(page):
    page.goto("/query")
    editor = page.get_by_label("Query", exact=True)
    editor.fill('SELECT ?who {\n  [] a type:Killing ; sq:object/rdfs:label ?who FILTER (?who != "😀") ) }')
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("Line 2")
    expect(editor).to_be_focused()
    before = editor.evaluate("each => each.value.slice(0, each.selectionStart)")
    assert len(before.split("\n")[1]) + 1 == int(editor.get_attribute("data-column"))
    page.get_by_role("link", name="events-in").click()
    page.get_by_label("$place").fill("Chile")
    page.keyboard.press("Enter")
    expect(page.locator("tbody")).to_contain_text("tsunami")
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert "Santiago" in download.value.path().read_text()


def test_a_query_that_runs_out_of_time_is_given_back(browser, store):
    with serving(store, "--workers", "1", "--timeout", "5") as hasty:
        page = browser.new_page(java_script_enabled=False)
        page.goto(hasty.url + "/query")
        page.get_by_label("Query", exact=True).fill(runaway())
        page.get_by_role("button", name="Run").click()
        expect(page.get_by_role("alert")).to_contain_text("--timeout")
        expect(page.get_by_label("Query", exact=True)).to_have_value(runaway())
        page.close()
