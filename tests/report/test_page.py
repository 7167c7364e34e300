import re

import pytest
from playwright.sync_api import expect

from paote_allennlp.report import page_data
from tests.helpers import paote, write_rows
from tests.report.pages import CUT_OFF_OR_SMALL, HOSTILE, assert_each_quote_once, shop
from tests.report.reviews import fault, numbered, review, said


@pytest.fixture
def show(page, tmp_path):
    def show(rows, *options):
        paote(
            "report", write_rows(tmp_path / "in.jsonl", rows), "-o", tmp_path / "out.html", *options
        )
        page.goto((tmp_path / "out.html").as_uri())
        expect(page.locator("#scope")).to_contain_text("review")

    return show


def test_the_page_answers_the_five_questions(show, page):
    wish = review("Please add a timer.", fault("timer", "Please add", "features"), request=True)
    show([*numbered(shop()), wish, {"line": 9, "error": "not valid JSON"}], "--title", HOSTILE)
    expect(page.locator("h1")).to_have_text(HOSTILE)
    expect(page.locator(".note").first).to_contain_text("are not counted: 1")
    expect(page.locator("#problems strong")).to_have_text(["cannot log in", f"{HOSTILE} is loose"])
    expect(page.locator("#praise .count")).to_have_text(["220 49.8%"])
    expect(page.locator("#requests strong")).to_have_text(["please add a timer"])
    expect(page.locator("#drivers tbody td").nth(1)).to_have_text("3.03.0 to 3.0")
    expect(page.locator("#rises")).to_contain_text("25.0% of reviews since 2024-07, up from 0.0%")
    march = page.locator("#trend tbody tr").nth(2).locator("th, td")
    assert march.all_text_contents() == ["2024-03", "0", "–", "–"]
    gaps = page.locator("#comparison tbody td:last-child")
    expect(gaps).to_have_text(["−100.0★ clear", "+27.3★ clear"])
    page.select_option("#other", HOSTILE)
    expect(gaps.last).to_have_text("+27.3")
    page.locator("#problems .entry").nth(1).click()
    expect(page.locator("#evidence mark.aspect")).to_have_text(HOSTILE)
    assert page.locator("svg").count() == 0 and "Ann" not in page.content()


def test_the_keyboard_opens_evidence_by_review_and_then_the_whole_review(show, page):
    show(numbered(shop()))
    page.locator("#summary button").last.press("Enter")
    expect(page.locator("#evidence .hint")).to_contain_text("220 reviews.")
    first = page.locator("#evidence li").first
    expect(first.locator("p")).to_have_text(re.compile("^… 😀 Good battery, long battery life. *$"))
    expect(first.locator("mark")).to_have_text(["Good", "battery", "long", "battery life"])
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(first.locator("p")).to_have_text("Hi. 😀 Good battery, long battery life. Bye.")
    page.keyboard.press("Escape")
    expect(page.locator("#summary button").last).to_be_focused()
    page.locator("#rises button").press("Enter")
    expect(page.locator("#evidence .hint")).to_have_text("60 reviews.")
    first.locator("button").click()
    expect(first.locator("p")).to_contain_text("I cannot log in. Thanks & bye.")
    expect(first.locator("mark")).to_have_text(["cannot log in"])


def test_a_filter_is_in_the_address(show, page):
    show(numbered(shop()))
    scope, problems = page.locator("#scope"), page.locator("#problems .count")
    page.locator("#products summary").click()
    page.get_by_label("App (220)").check()
    expect(scope).to_have_text("220 reviews of 441 · mean rating 3.18 · App")
    expect(page.locator("#rises")).to_contain_text("50.0% of reviews since 2024-07")
    page.select_option("#high", "1")
    expect(scope).to_contain_text("60 reviews")
    page.select_option("#since", "2024-12")
    expect(problems).to_have_text(["10 100.0%"])
    expect(page.locator("#few")).to_be_visible()
    expect(page.locator("#drivers .unfiltered")).to_contain_text("about all 220 reviews of App")
    page.reload()
    expect(problems).to_have_text(["10 100.0%"])
    expect(page.locator("#since")).to_have_value("2024-12")
    page.evaluate("history.back()")
    expect(problems).to_have_text(["60 100.0%"])
    page.locator("#clear").click()
    expect(scope).to_have_text("441 reviews · mean rating 4.09")


def test_each_quote_prints_once(show, page):
    show(numbered(shop()))
    page.locator("#problems .entry").first.click()
    assert_each_quote_once(page.pdf())


def test_a_phone_shows_everything_whole_and_large_enough_to_tap(show, page):
    page.set_viewport_size({"width": 390, "height": 700})
    show(numbered(shop()))
    assert page.evaluate(CUT_OFF_OR_SMALL) == []


def test_search_finds_a_rare_topic_and_leaves_the_rankings_alone(show, page):
    parts = [f"part{n:03}" for n in range(300)]
    show([said(fault(part, "loose", "design")) for part in [*parts, *parts[:-1]]])
    page.fill("#search", "PART299")
    expect(page.locator("#found li").last).to_have_text("part299: 1 review topic, complaints")
    expect(page.locator("#complaints .count")).to_have_text(["599 100.0%"])
    page.locator("#found p button").click()
    expect(page.locator("#evidence mark")).to_have_text("part299")


def test_every_figure_opens_evidence_when_the_page_holds_a_sample(show, page, monkeypatch):
    monkeypatch.setattr(page_data, "MAX_BYTES", 8_000)
    show(numbered(shop()))
    expect(page.locator("footer")).to_contain_text("the page holds the text of")
    notes = page.evaluate(
        """() => [...document.querySelectorAll("main .figure, main .entry")].map((button) => {
          button.click();
          const dialog = document.querySelector("#evidence");
          dialog.close();
          return dialog.querySelector("li") ? dialog.querySelector(".hint").textContent : "none";
        })"""
    )
    assert len(notes) > 40 and not [note for note in notes if "none" in note or "no room" in note]
    assert any(note.startswith("The page holds") for note in notes)


def test_the_page_says_what_is_missing(show, page):
    show([said()])
    for section, cause in {"drivers": "rating", "change": "date", "comparison": "product"}.items():
        expect(page.locator(f"#{section}")).to_contain_text(f"--{cause}-column")
    expect(page.locator("#few")).to_be_visible()
    expect(page.locator("select:visible")).to_have_count(0)


def test_raw_reviews_and_a_model_without_polarity(exports, tmp_path, page):
    (tmp_path / "raw.csv").write_text("Name;Review\nAnn;Good grip.\nBo;Good grip. Weak motor.\n")
    (tmp_path / "topics.toml").write_text('hide = ["motor"]\n[topics]\nHandle = ["grip"]\n')
    options = "--model", exports("spanmlt"), "--topics", tmp_path / "topics.toml"
    paote("report", tmp_path / "raw.csv", "-o", tmp_path / "out.html", *options)
    page.goto((tmp_path / "out.html").as_uri())
    expect(page.locator(".note").first).to_contain_text("trained without polarity")
    expect(page.locator("#topics tbody tr")).to_have_text(["Handle2"])
    expect(page.locator("#themes .count")).to_have_text(["2 100.0%"])


def test_a_language_can_be_chosen_and_its_reviews_are_quoted_as_written(show, page):
    texts = {"en": ("room", "dirty"), "de": ("Zimmer", "schmutzig"), "ja": ("部屋", "汚い")}
    show(numbered(said(fault(*own, "cleanliness"), language=code) for code, own in texts.items()))
    expect(page.locator("#complaints .count")).to_have_text(["3 100.0%"])
    page.select_option("#language", label="Japanese")
    expect(page.locator("#scope")).to_contain_text("1 review of 3 · in Japanese")
    expect(page.locator("#problems strong")).to_have_text(["部屋 汚い"])
    page.locator("#complaints .entry").click()
    expect(page.locator("#evidence p[lang=ja] mark")).to_have_text(["部屋", "汚い"])
