"""The page in headless Chromium. The `page` fixture also fails a test whose page asks another host for anything."""

import csv
import json
import re

import pytest
from playwright.sync_api import expect

from muted import Muted, Policy
from muted.attacks.recipes import ATTACKS
from muted.checkpoint.locate import CHECKER, DETECTOR
from muted.results import Result, Span, Target
from muted.serve import limits
from muted.ui.arcs import arcs
from muted.ui.examples import examples_for
from muted.ui.tabs import highlight
from tests.stub_detector import SEVEN, stub_detector

INSULT = "Those referees are idiots."


def ask(page, tab, text):
    page.locator(f"#{tab}-post textarea").fill(text)
    page.locator(f"#{tab}-post textarea").press("Shift+Enter")
    return page.locator(f"#{tab}-answer")


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def choose_file(page, path, content=None):
    if content is not None:
        path.write_text(content, encoding="utf-8")
    open_tab(page, "File")
    if page.locator("#file-upload .file-preview").count():
        page.locator("#file-upload").get_by_label("Clear").click()
    page.locator("#file-upload input[type=file]").set_input_files(path)
    page.locator("#file-upload .file-preview").wait_for()
    return page.locator("#file-answer")


def scan(page, path, content=None):
    answer = choose_file(page, path, content)
    page.get_by_role("button", name="Scan").click()
    return answer


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name).click()
    return download.value.path().read_text(encoding="utf-8-sig").splitlines()


def test_highlight_shows_the_result_and_the_slider_redraws_without_the_model(page, site, monkeypatch):
    result = site.detector.analyze(INSULT)
    answer = ask(page, "highlight", INSULT)
    expect(answer.locator(".mu-badge")).to_have_text("Offensive")
    expect(answer.locator(".mu-text .mu-span")).to_have_text(["idiots"])
    expect(answer.locator(".masked")).to_have_text(result.masked)

    monkeypatch.delattr(Muted, "read_many")
    page.get_by_role("slider").press("Home")
    expect(answer.locator(".mu-text .mu-span")).to_have_text(["Those referees are idiots"])
    page.get_by_role("spinbutton").fill("7")
    expect(answer.get_by_role("alert")).to_contain_text("between 0 and 1")
    page.get_by_role("spinbutton").blur()
    expect(page.get_by_role("slider")).to_have_value("1")
    expect(answer).to_contain_text("from 1.")
    page.get_by_role("spinbutton").fill("")
    expect(answer.locator(".masked")).to_have_text(result.masked)
    page.get_by_role("spinbutton").fill("0.07")
    expect(page.get_by_role("slider")).to_have_value("0.07")
    expect(answer).to_contain_text("from 0.07.")


def test_an_example_and_another_model_can_be_chosen(page, site):
    answer = page.locator("#highlight-answer")
    notice, example = page.get_by_text("Content notice"), page.get_by_role("button", name="日本語")
    assert notice.bounding_box()["y"] < example.bounding_box()["y"]
    example.click()
    expect(answer.locator(".mu-text")).to_have_text(examples_for(["ja"])["日本語"][0])

    page.get_by_role("button", name="Model and options").click()
    page.get_by_label("Model", exact=True).click()
    page.get_by_role("option", name=site.second.name).click()
    expect(answer.locator(".scores")).to_contain_text("clean")
    threshold = site.service.span_threshold(site.second.name, None)
    expect(page.get_by_role("spinbutton")).to_have_value(f"{threshold:g}")
    expect(answer).to_contain_text(f"from {threshold:g}.")
    assert str(site.second.parent) not in page.content()


def test_the_pickers_offer_what_the_chosen_model_can_do(page, site):
    def choose(label, option):
        page.get_by_label(label, exact=True).click()
        page.get_by_role("option", name=option).click()

    asked = []
    page.on("request", lambda request: request.url.endswith("answers/choices") and asked.append(request))
    answer = ask(page, "highlight", INSULT)
    page.get_by_role("button", name="Model and options").click()
    choose("Language", "English")
    choose("Method", "Trained tagger")
    choose("Model", site.second.name)
    expect(page.get_by_label("Method", exact=True)).to_have_value("The model's best")
    expect(answer).to_contain_text("Spans: attention")
    expect(page.get_by_label("Language", exact=True)).to_have_value("English")
    choose("Language", "Korean")
    choose("Model", "stub")
    expect(page.get_by_label("Language", exact=True)).to_have_value("Detect it")
    expect(answer).to_contain_text("Spans: trained tagger")
    page.get_by_label("Language", exact=True).click()
    expect(page.get_by_role("option")).to_have_count(1 + len(site.detector.languages))
    page.wait_for_timeout(500)
    assert len(asked) < 12, "new choices must not count as a change, and ask again"


def test_each_line_of_a_post_runs_in_its_own_direction(page):
    text = ask(page, "highlight", "You idiot.\nأنت damn").locator(".mu-text")
    expect(text.locator(".mu-span")).to_have_text(["idiot", "damn"])
    frame, (first, second) = text.bounding_box(), (span.bounding_box() for span in text.locator(".mu-span").all())
    assert first["x"] < frame["x"] + frame["width"] / 2 < second["x"]


def test_markup_stays_text_and_refusals_say_what_to_do(page):
    markup = "<img src=x onerror=alert(1)> ${alert(2)} {{value}} <b>Tom</b> is an idiot"
    answer = ask(page, "highlight", markup)
    expect(answer.locator(".mu-text")).to_have_text(markup)
    expect(answer.locator("img")).to_have_count(0)
    expect(ask(page, "highlight", " ").get_by_role("alert")).to_contain_text("Type or paste a post")
    too_long = "a" * (limits.HIGHLIGHT_CHARACTERS + 1)
    expect(ask(page, "highlight", too_long).get_by_role("alert")).to_contain_text("Shorten it")
    expect(page.locator("#highlight-post textarea")).to_have_value(too_long)


def test_the_verdict_comes_with_its_model_labels_passages_decision_and_a_copy(page, site, monkeypatch):
    monkeypatch.setattr(site.service, "policy", Policy(labels={"threat": "block"}))
    text = "The meeting about the garden ran late again today. " * 30 + "I will kill the neighbour tomorrow morning."
    answer = ask(page, "highlight", text)
    expect(answer.locator(".cut-off")).to_have_text("stub calls a post offensive from a score of 50%.")
    expect(answer.locator(".scores .mu-meter")).to_contain_text(list(SEVEN))
    expect(answer.locator(".passages li")).to_have_text(re.compile("I will kill .*threat 70%"))
    expect(answer.locator("section", has_text="policy's decision")).to_contain_text(re.compile("Block.*I will kill"))
    answer.get_by_role("button", name="Copy masked text").click()
    expect(answer.get_by_role("button", name="Copied")).to_be_visible()
    page.locator("#highlight-post textarea").press("Control+a")
    page.keyboard.press("Control+v")
    expect(page.locator("#highlight-post textarea")).to_have_value(text.replace("kill", "****"))


def test_the_latest_post_wins_and_an_edit_withdraws_the_answer(page, site, stub, eventually):
    answer = ask(page, "highlight", "What a slow day it has been for all of us. " * 1100)
    expect(answer.get_by_role("button", name="Cancel")).to_be_visible()
    assert stub.dawdling.wait(30)
    expect(ask(page, "highlight", INSULT).locator(".mu-badge")).to_have_text("Offensive")
    stub.hurry.set()
    eventually(lambda: not site.service.queues["long"].jobs)
    page.wait_for_timeout(300)
    expect(answer.locator(".mu-text")).to_have_text(INSULT)

    for tab in ("Highlight", "Stereotypes", "Attacks"):
        open_tab(page, tab)
        answer = ask(page, tab.lower(), "You idiot." if tab == "Highlight" else " ")
        # An earlier answer or the hint may still show, and an edit made then would be part of the question.
        own = answer.locator(".mu-text", has_text="You idiot.") if tab == "Highlight" else answer.get_by_role("alert")
        expect(own).to_be_visible()
        page.locator(f"#{tab.lower()}-post textarea").press("x")
        expect(answer.locator(".content")).to_be_empty()


def test_allowed_phrases_redraw_when_pasted_or_deleted_and_stay_whole(page):
    answer = ask(page, "highlight", "The village idiot is a film.")
    expect(answer.locator(".mu-badge")).to_have_text("Offensive")
    page.get_by_role("button", name="Model and options").click()
    allowed = page.get_by_label("Allow these words")
    allowed.focus()
    page.keyboard.insert_text("other, village idiot")
    expect(answer.locator(".mu-badge")).to_have_text("Not offensive")
    allowed.clear()
    expect(answer.locator(".mu-badge")).to_have_text("Offensive")
    allowed.fill("village idiot")
    expect(ask(page, "highlight", "You idiot.").locator(".mu-badge")).to_have_text("Offensive")


def test_a_network_cut_loses_nothing(page):
    page.evaluate("window.sameVisit = true")
    page.context.set_offline(True)
    try:
        answer = ask(page, "highlight", INSULT)
        expect(answer.get_by_role("alert")).to_contain_text("connection to the server was lost")
    finally:
        page.context.set_offline(False)
    page.wait_for_timeout(2500)  # Gradio's own events would reload the page two seconds after it is back.
    page.get_by_role("button", name="Highlight", exact=True).click()
    expect(answer.locator(".mu-text")).to_have_text(INSULT)
    assert page.evaluate("window.sameVisit")


READABLE = """root => {
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), found = [];
    const blurred = node => node && (getComputedStyle(node).filter != "none" || blurred(node.parentElement));
    while (texts.nextNode()) if (!blurred(texts.currentNode.parentElement)) found.push(texts.currentNode.data);
    return found.join(" ");
}"""


def test_the_switch_blurs_shaded_words_and_boxes_and_outlasts_a_reload(page, tmp_path):
    page.get_by_label("Blur offensive words").press("Space")
    page.reload()
    expect(page.get_by_label("Blur offensive words")).to_be_checked()
    answer, box = ask(page, "highlight", "Well, what an idiot."), page.locator("#highlight-post textarea")
    expect(answer.locator(".mu-span").first).to_be_visible()
    assert "idiot" not in answer.evaluate(READABLE)
    assert "Well" in answer.evaluate(READABLE)
    page.get_by_role("slider").press("End")
    expect(answer).to_contain_text("from 1.")
    assert "idiot" not in answer.evaluate(READABLE)

    page.get_by_role("spinbutton").fill("0.5")
    word = answer.locator(".mu-text [data-blurred]", has_text="idiot")
    word.press("Enter")
    assert "idiot" in answer.evaluate(READABLE)
    box.focus()
    expect(box).to_have_css("color", "rgba(0, 0, 0, 0)")
    box.click()
    expect(box).not_to_have_css("color", "rgba(0, 0, 0, 0)")
    expect(ask(page, "highlight", "Those vermin.").locator(".mu-badge")).to_have_text("Offensive")
    answer.locator(".mu-text [data-blurred]", has_text="vermin").click()
    assert answer.evaluate(READABLE).count("vermin") == 1

    answer = scan(page, tmp_path / "bare.csv", "You idiot go away now,And you are vermin as well\n" * 3)
    expect(answer.get_by_role("alert")).to_contain_text("idiot")
    assert not re.search("idiot|vermin", answer.evaluate(READABLE))
    answer = scan(page, tmp_path / "words.csv", "vermin\nidiot\n")
    expect(answer.get_by_role("alert")).to_contain_text("vermin")
    assert "vermin" not in answer.evaluate(READABLE)
    assert "could be a heading or a post" in answer.evaluate(READABLE)


def test_the_switch_blurs_an_insult_inside_a_target(page):
    page.get_by_label("Blur offensive words").check()
    span = Span(14, 18, "fool", 0.9, target=Target(0, 10, "That moron"))
    result = Result("That moron is fool", True, 0.9, spans=(span,), masked="That moron is ****", method="tagger")
    content = page.locator("#highlight-answer .content")
    content.evaluate("(panel, html) => panel.innerHTML = html", highlight.view(result, stub_detector(), 0.5))
    expect(content.locator(".mu-text .mu-target")).to_have_text("That moron")
    expect(content.locator("svg.displacy")).to_contain_text("That moron")
    assert "moron" not in content.evaluate(READABLE)


def test_stereotypes_are_suggested_and_checked_as_what_the_post_implies(page, site, monkeypatch):
    open_tab(page, "Stereotypes")
    answer = ask(page, "stereotypes", "Women are too stupid to do anything but cook.")
    expect(answer.locator("li").first).to_contain_text("The post implies that")
    page.get_by_label("Stereotype (optional)").fill("women are stupid")
    page.get_by_role("button", name="Check", exact=True).click()
    expect(answer.locator(".mu-badge")).to_have_text("Implies it")
    expect(answer).to_contain_text("not a fact about anyone")
    monkeypatch.setattr(site.service.models.checker, "threshold", 0.995)
    page.get_by_role("button", name="Check", exact=True).click()
    expect(answer.locator(".cut-off")).to_have_text(f"{CHECKER} calls a stereotype implied from a score of 99.5%.")
    expect(ask(page, "stereotypes", "Die Katze schläft den ganzen Tag auf dem Sofa.")).to_contain_text("not in English")


def test_attacks_are_marked_for_two_models_side_by_side(page, site):
    open_tab(page, "Attacks")
    answer = ask(page, "attacks", INSULT)
    expect(answer.locator(".heads h2")).to_have_text(["stub", site.second.name])
    expect(answer.locator(".heads > div")).to_contain_text(["Offensive from a score of 50%."] * 2)
    expect(answer.locator(".trial")).to_have_count(len(ATTACKS))
    left, right = answer.locator(".trial", has_text="AA-Q").locator(".sides > div").all()
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    for side in (left, right):
        expect(side.locator("ins")).to_have_count(1)
        expect(side.locator(".outcome")).to_have_text(re.compile(r"(Held|Flipped|Unchanged|Changed)\d+% → \d+%"))


def test_a_file_is_scanned_worst_first_and_downloaded(page, site, tmp_path):
    texts = ["Thanks, that fixed it.", "Oh, shut up for once.", "", "=1+1 you vermin", INSULT]
    with (tmp_path / "posts.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("who", "said"), *(("Sam", text) for text in texts)])
    answer = scan(page, tmp_path / "posts.csv")
    expect(answer.get_by_role("alert")).to_contain_text("Name one with “Text column”")
    page.get_by_label("Text column").click()
    page.get_by_role("option", name="said").click()
    page.keyboard.press("Tab")
    page.get_by_role("button", name="Scan").click()

    flagged = [result for result in site.detector.analyze_many(texts) if result.offensive]
    assert len(flagged) == 3
    expect(answer.locator("article .mu-text")).to_have_text([r.text for r in sorted(flagged, key=lambda r: -r.score)])
    rows = list(csv.DictReader(downloaded(page, "All rows (CSV)")))
    assert [row["said"] for row in rows] == [text.replace("=", "'=") for text in texts]


def test_download_options_act_at_once_and_an_expired_download_says_so(page, site, stub, tmp_path):
    answer = scan(page, tmp_path / "posts.csv", "text\nYou idiot.\nThanks a lot.\n")
    expect(answer.get_by_role("link", name="All rows (CSV)")).to_be_visible()
    scored = stub.windows
    page.get_by_role("button", name="Options").click()
    page.get_by_label("JSON Lines").check()
    page.get_by_label("Flagged rows").check()
    [row] = map(json.loads, downloaded(page, "Flagged rows (JSON Lines)"))
    assert stub.windows == scored
    assert row["muted"] == site.detector.analyze("You idiot.").to_dict()
    site.storage.delete_older_than(0)
    answer.get_by_role("link", name="Report").click()
    expect(answer.get_by_role("alert")).to_contain_text("Scan the file again")


def test_another_file_clears_the_result_and_the_options_and_lists_its_columns(page, tmp_path):
    choose_file(page, tmp_path / "first.csv", "text\nYou idiot.\n")
    page.get_by_role("button", name="Options").click()
    page.get_by_label("Encoding").fill("cp1251")
    page.get_by_role("button", name="Scan").click()
    expect(page.locator("#file-answer .file-name")).to_have_text("first.csv")
    answer = choose_file(page, tmp_path / "second.csv", "id,text\n1,Schöne Grüße du Idiot\n")
    expect(answer.locator(".content")).to_be_empty()
    expect(page.get_by_label("Encoding")).to_have_value("")
    page.get_by_role("button", name="Scan").click()
    expect(answer.locator("article .mu-text")).to_have_text("Schöne Grüße du Idiot")
    page.get_by_label("Text column").click()
    expect(page.get_by_role("option")).to_contain_text(["id", "text"])


def test_cancel_another_file_and_a_reload_each_stop_a_scan(page, site, stub, tmp_path, eventually):
    slow = "text\n" + "".join(f"A slow day, number {number}.\n" for number in range(600))
    leavings = [
        lambda: page.get_by_role("button", name="Cancel").click(),
        lambda: choose_file(page, tmp_path / "quick.csv", "text\nHello there.\n"),
        page.reload,
    ]
    for leave in leavings:
        stub.dawdling.clear()
        expect(scan(page, tmp_path / "slow.csv", slow).get_by_role("button", name="Cancel")).to_be_visible()
        eventually(lambda: page.wait_for_timeout(20) or stub.dawdling.is_set())
        leave()
        eventually(lambda: not site.service.queues["file"].jobs)
        expect(page.locator("#file-answer .downloads")).to_have_count(0)


def test_a_visitor_who_leaves_gives_up_a_place_in_the_queue(page, site, stub, tmp_path, eventually):
    queue = site.service.queues["file"]
    queue.submit(lambda: stub.hurry.wait(60))
    scan(page, tmp_path / "posts.csv", "text\nHello there.\n")
    eventually(lambda: page.wait_for_timeout(20) or queue.jobs == 2)
    page.reload()
    eventually(lambda: queue.jobs == 1)


def test_on_a_phone_each_answer_comes_into_view(page):
    page.set_viewport_size({"width": 390, "height": 720})
    for tab, button in {"Highlight": "Highlight", "Stereotypes": "Check", "Attacks": "Attack", "File": "Scan"}.items():
        open_tab(page, tab)
        page.get_by_role("button", name=button, exact=True).click()
        expect(page.locator(f"#{tab.lower()}-answer").get_by_role("alert")).to_be_in_viewport(ratio=1)
    open_tab(page, "Highlight")
    page.get_by_role("button", name="English").click()
    expect(page.locator("#highlight-answer .mu-badge")).to_be_in_viewport(ratio=1)


def test_on_a_phone_a_refusal_stays_in_view_when_it_unfolds_the_options(page, tmp_path):
    page.set_viewport_size({"width": 390, "height": 720})
    answer = scan(page, tmp_path / "words.csv", "fool\nidiot\n")
    expect(page.get_by_label("Quotes are text")).to_be_visible()
    expect(answer.get_by_role("alert")).to_be_in_viewport(ratio=1)


def test_the_narrowest_phone_shows_every_tab_and_a_long_file_name_whole(page, tmp_path):
    page.set_viewport_size({"width": 320, "height": 720})
    page.reload()
    for name in ("Stereotypes", "Attacks", "File", "About", "Highlight"):
        open_tab(page, name)
        expect(page.get_by_role("tab")).to_have_count(5)
    answer = scan(page, tmp_path / f"{'comments_' * 8}.csv", "id,text\n1,You idiot.\n2,\n")
    expect(answer.locator(".downloads")).to_be_visible()
    assert answer.locator(".content").evaluate("panel => panel.scrollWidth - panel.clientWidth") == 0


@pytest.mark.parametrize("phrase", ["W" * 40, "馬鹿" * 20])
def test_a_diagrams_labels_neither_collide_nor_are_cut_off(page, phrase):
    span = Span(41, 81, phrase, 0.9, target=Target(0, 40, phrase))
    content = page.locator("#highlight-answer .content")
    content.evaluate(
        "(panel, html) => panel.innerHTML = html", arcs(Result(f"{phrase} {phrase}", True, 1, spans=(span,)))
    )
    for width in (1280, 320):
        page.set_viewport_size({"width": width, "height": 720})
        frame, left, right = (part.bounding_box() for part in content.locator("figure, .displacy-word").all())
        edges = [frame["x"], left["x"], left["x"] + left["width"], right["x"], right["x"] + right["width"]]
        assert [*edges, frame["x"] + frame["width"], width] == sorted([*edges, frame["x"] + frame["width"], width])


def test_every_tab_fits_a_phone_and_right_to_left_text_runs_that_way(page):
    page.set_viewport_size({"width": 360, "height": 740})
    answer = ask(page, "highlight", "مرحبا you stupid idiot " + "w" * 120)
    expect(answer.locator(".mu-text")).to_have_css("direction", "rtl")
    for name in ("Highlight", "Stereotypes", "Attacks", "File", "About"):
        open_tab(page, name)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator(".about")).to_contain_text(f"deleted within {limits.KEEP_MINUTES} minutes")
    expect(page.locator(".about")).to_contain_text(f"figures of {DETECTOR}")
    expect(page.locator(".about")).to_contain_text("another language goes unscored, or is flagged")
    expect(page.locator(".about a")).to_have_count(2)

    page.set_viewport_size({"width": 1200, "height": 740})
    page.get_by_role("button", name="Use via API").click()
    expect(page.get_by_text("Find the offensive spans of a text and their targets").first).to_be_visible()
