"""What the tests of both browsers share."""

import io
import re

from pypdf import PdfReader

from tests.report.reviews import fault, review, said

CUT_OFF_OR_SMALL = """[...document.querySelectorAll("main *")].filter((element) => {
  const box = element.getBoundingClientRect();
  const isSmall = element.matches("button, select") && Math.min(box.width, box.height) < 43.5;
  return element.checkVisibility() && box.width && (box.right > 390.5 || isSmall);
}).map((element) => element.outerHTML.slice(0, 80))"""
HOSTILE = "=</script><svg onload=alert(1)>"
LOGIN = fault(None, "cannot log in", "login")
GOOD = ("battery", "Good", "positive", "battery"), ("battery life", "long", "positive", "battery")


def shop():
    """Yields a year without March. From July, half of the app's reviews cannot log in."""
    for month in {*range(1, 13)} - {3}:
        for day in range(1, 21):
            date = f"2024-{month:02}-{day:02}"
            yield review(
                "Hi. 😀 Good battery, long battery life. Bye.",
                *GOOD,
                product="Lamp",
                rating=5,
                date=date,
                author="Ann",
            )
            if month >= 7 and day % 2:
                text = f"It is day {date}. I cannot log in.<br>Thanks &amp; bye."
                yield review(text, LOGIN, product="App", rating=1, date=date)
            else:
                yield said(product="App", rating=4, date=date)
    yield review(f"{HOSTILE} is loose", fault(HOSTILE, "loose", HOSTILE), product=HOSTILE)


def assert_each_quote_once(pdf):
    """Checks the print of the 40 quotes that the shop's biggest problem opens."""
    sheets = PdfReader(io.BytesIO(pdf)).pages
    days = re.findall(r"2024-\d\d-\d\d", "".join(sheet.extract_text() for sheet in sheets))
    assert len(sheets) > 1 and len(days) == len({*days}) == 40
