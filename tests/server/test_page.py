from dataclasses import replace

import pytest
from playwright.sync_api import expect

from paote_allennlp import Extractor
from tests.helpers import labelled
from tests.server.fakes import Echo

TOKEN = "a-secret-of-enough-letters"
LONG_WORD = "Unfathomably" * 5
TEXT = f"😀 <svg onload=alert(1)>. Crisp screen, flimsy {LONG_WORD}. Add a strap."

expect.set_options(timeout=60_000)


@pytest.fixture
def echo():
    review = labelled(TEXT, ("screen", "Crisp"), (LONG_WORD, "flimsy"), (None, "Add a strap"))
    labels = [
        {"polarity": "positive", "category": "Appearance and style", "score": 0.912},
        {"polarity": "negative", "category": "Durability", "score": 0.8},
        {"polarity": "neutral", "request": True, "score": 0.7},
    ]
    pairs = tuple(replace(pair, **own) for pair, own in zip(review.pairs, labels, strict=True))
    return Echo(replace(review, pairs=pairs), labelled("held"), labelled("It came on Monday."))


def submit(page, text, token=None):
    page.fill("textarea", text)
    if token is not None:
        page.fill("input", token)
    page.click("button")
    return expect(page.locator("#status"))


def test_pairs_are_marked_listed_and_fit_a_phone(serve, echo, page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(serve(echo))
    expect(page.locator("input")).to_be_hidden()
    submit(page, TEXT).to_have_text("Pairs found: 3")
    expect(page.locator("#marked")).to_have_text(TEXT)
    assert page.locator("svg").count() == 0
    assert page.locator("#marked .aspect").all_inner_texts() == ["screen", LONG_WORD]
    assert page.locator("td").all_inner_texts() == [
        *("screen\nAppearance and style", "Crisp", "positive", "0.91"),
        *(f"{LONG_WORD}\nDurability", "flimsy", "negative", "0.80"),
        *("(implied)", "Add a strap", "neutral\nrequest", "0.70"),
    ]
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    def lines(where):
        style = "marks => marks.map(m => [m.innerText, getComputedStyle(m).textDecorationStyle])"
        return dict(page.locator(f"{where} .opinion").evaluate_all(style))

    assert lines("#marked") == {"Crisp": "solid", "flimsy": "wavy", "Add a strap": "dotted"}
    assert lines("#key") == {"praise": "solid", "blame": "wavy", "other opinion": "dotted"}


def test_the_last_result_goes_as_the_next_request_begins(serve, echo, page):
    page.goto(serve(echo))
    submit(page, TEXT).to_have_text("Pairs found: 3")
    submit(page, "held").to_have_text("Reading…")
    expect(page.locator("#result")).to_be_hidden()
    echo.gate.set()
    expect(page.locator("#status")).to_contain_text("No opinion was found. Try a text that")


def test_each_failure_says_what_to_do(serve, echo, browser):
    with browser.new_page() as page:  # The usual page fails a test on any refused request.
        page.goto(serve(echo, TOKEN))
        submit(page, " \n", TOKEN).to_have_text("Type or paste a review first.")
        submit(page, TEXT, "").to_contain_text("Enter the token. It is the PAOTE_TOKEN")
        submit(page, TEXT, "other").to_contain_text("That token is wrong.")
        submit(page, TEXT, f"“{TOKEN}”").to_contain_text("The token has the character “")
        submit(page, TEXT, f" {TOKEN} ").to_have_text("Pairs found: 3")
        submit(page, "fault").to_contain_text("RuntimeError; its log has the cause. Try again")
        page.locator("textarea").evaluate("box => { box.value = 'word\\n'.repeat(200_001) }")
        page.click("button")
        expect(page.locator("#status")).to_have_text("This review is too long. Send it in parts.")
        page.route("**/extract", lambda route: route.abort())
        submit(page, TEXT).to_contain_text("Check that “paote serve” is still running")


def test_the_ready_model_and_the_docs(serve, page):
    page.goto(serve(Extractor.load()))
    page.click("button")
    expect(page.locator("#marked .aspect")).to_have_text(["screen", "stand"])
    submit(page, "배송이 너무 느려요").to_contain_text("skipped: the model does not read Korean")
    page.click("a")
    expect(page.locator("body")).to_contain_text("/extract")
