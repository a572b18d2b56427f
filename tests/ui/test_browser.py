"""The page in headless Chromium. The `page` fixture also fails a test whose page asks another host for anything."""

import csv
import re

from playwright.sync_api import expect

from muted import Muted
from muted.attacks.recipes import ATTACKS
from muted.serve import limits
from muted.ui.tabs import highlight

INSULT = "Those referees are idiots."


def ask(page, tab, text):
    page.locator(f"#{tab}-post textarea").fill(text)
    page.locator(f"#{tab}-post textarea").press("Shift+Enter")
    return page.locator(f"#{tab}-answer")


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def test_highlight_shows_the_result_and_the_slider_redraws_without_the_model(page, shipped, monkeypatch):
    result = shipped.analyze(INSULT)
    answer = ask(page, "highlight", INSULT)
    expect(answer.locator(".mu-badge")).to_have_text("Offensive")
    expect(answer.locator(".mu-text .mu-span")).to_have_text([span.text for span in result.spans])
    expect(answer.locator(".mu-text .mu-target")).to_contain_text("referees")
    expect(answer.locator("svg.displacy")).to_contain_text("referees")
    expect(answer.locator(".masked")).to_have_text(result.masked)

    monkeypatch.delattr(Muted, "read_many")
    page.get_by_role("slider").press("Home")
    expect(answer.locator(".mu-text .mu-span")).to_have_text(["Those referees are idiots"])
    page.get_by_role("spinbutton").fill("7")
    expect(answer.get_by_role("alert")).to_contain_text("between 0 and 1")
    page.get_by_role("spinbutton").fill("")
    expect(answer.locator(".masked")).to_have_text(result.masked)


def test_an_example_and_another_model_can_be_chosen(page, site):
    answer = page.locator("#highlight-answer")
    notice, example = page.get_by_text("Content notice"), page.get_by_role("button", name="日本語")
    assert notice.bounding_box()["y"] < example.bounding_box()["y"]
    example.click()
    expect(answer.locator(".mu-text")).to_have_text(highlight.EXAMPLES["日本語"][0])

    page.get_by_role("button", name="Model and options").click()
    page.get_by_label("Model", exact=True).click()
    page.get_by_role("option", name=site.second).click()
    expect(answer.locator(".scores")).to_contain_text("clean")


def test_markup_stays_text_and_refusals_say_what_to_do(page):
    markup = "<img src=x onerror=alert(1)> ${alert(2)} {{value}} <b>Tom</b> is an idiot"
    answer = ask(page, "highlight", markup)
    expect(answer.locator(".mu-text")).to_have_text(markup)
    expect(answer.locator("img")).to_have_count(0)
    expect(ask(page, "highlight", " ").get_by_role("alert")).to_contain_text("Type or paste a post")
    too_long = "a" * (limits.HIGHLIGHT_CHARACTERS + 1)
    expect(ask(page, "highlight", too_long).get_by_role("alert")).to_contain_text("Shorten it")
    expect(page.locator("#highlight-post textarea")).to_have_value(too_long)


def test_the_switch_blurs_spans_until_a_click_or_a_key(page):
    page.get_by_label("Blur offensive words").press("Space")
    answer = ask(page, "highlight", INSULT)
    in_text, in_list = answer.locator(".mu-text .mu-sensitive").last, answer.locator(".mu-pairs .mu-sensitive").first
    blurred = re.compile("blur")
    expect(in_text).to_have_css("filter", blurred)
    in_text.click()
    expect(in_text).to_have_css("filter", "none")
    expect(in_list).to_have_css("filter", blurred)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(in_list).to_have_css("filter", "none")

    ask(page, "highlight", "Those referees are morons.")
    expect(in_text).to_contain_text("morons")
    expect(in_text).to_have_css("filter", blurred)


def test_stereotypes_are_suggested_and_checked_as_what_the_post_implies(page):
    open_tab(page, "Stereotypes")
    answer = ask(page, "stereotypes", "Women are too stupid to do anything but cook.")
    expect(answer.locator("li").first).to_contain_text("The post implies that")
    page.get_by_label("Stereotype (optional)").fill("women are stupid")
    page.get_by_role("button", name="Check", exact=True).click()
    expect(answer.locator(".mu-badge")).to_have_text("Implies it")
    expect(answer).to_contain_text("not a fact about anyone")
    expect(ask(page, "stereotypes", "Die Katze schläft den ganzen Tag auf dem Sofa.")).to_contain_text("not in English")


def test_attacks_are_marked_for_two_models_side_by_side(page, site):
    open_tab(page, "Attacks")
    answer = ask(page, "attacks", INSULT)
    expect(answer.locator(".heads h2")).to_have_text(["muted-xlmr-4l", site.second])
    expect(answer.locator(".trial")).to_have_count(len(ATTACKS))
    left, right = answer.locator(".trial", has_text="AA-Q").locator(".sides > div").all()
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    for side in (left, right):
        expect(side.locator("ins")).to_have_count(1)
        expect(side.locator(".outcome")).to_have_text(re.compile(r"(Held|Flipped)\d+% → \d+%"))


def test_a_file_is_scanned_worst_first_and_downloaded(page, shipped, tmp_path):
    texts = ["Thanks, that fixed it.", "That was a stupid move, you fool.", "", "=1+1 you idiot", INSULT]
    with (tmp_path / "posts.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("who", "said"), *(("Sam", text) for text in texts)])
    open_tab(page, "File")
    answer, scan = page.locator("#file-answer"), page.get_by_role("button", name="Scan")
    page.locator("#file-upload input[type=file]").set_input_files(tmp_path / "posts.csv")
    page.locator("#file-upload .file-preview").wait_for()
    scan.click()
    expect(answer.get_by_role("alert")).to_contain_text("Name one with “Text column”")
    page.get_by_label("Text column").click()
    page.get_by_role("option", name="said").click()
    page.keyboard.press("Tab")
    scan.click()

    flagged = [result for result in shipped.analyze_many(texts) if result.offensive]
    assert len(flagged) == 3
    expect(answer.locator("article .mu-text")).to_have_text([r.text for r in sorted(flagged, key=lambda r: -r.score)])
    with page.expect_download() as download:
        answer.get_by_role("link", name="All rows (CSV)").click()
    rows = list(csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines()))
    assert [row["said"] for row in rows] == [text.replace("=", "'=") for text in texts]


def test_every_tab_fits_a_phone_and_right_to_left_text_runs_that_way(page):
    page.set_viewport_size({"width": 360, "height": 740})
    answer = ask(page, "highlight", "مرحبا you stupid idiot " + "w" * 120)
    expect(answer.locator(".mu-text")).to_have_css("direction", "rtl")
    for name in ("Highlight", "Stereotypes", "Attacks", "File", "About"):
        open_tab(page, name)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator(".about")).to_contain_text(f"deleted within {limits.KEEP_MINUTES} minutes")
    expect(page.locator(".about a")).to_have_count(2)

    page.set_viewport_size({"width": 1200, "height": 740})
    page.get_by_role("button", name="Use via API").click()
    expect(page.get_by_text("Find the offensive spans of a text and their targets").first).to_be_visible()
