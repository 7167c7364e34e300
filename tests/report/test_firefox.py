import base64
import os
import shutil

import pytest
from marionette_driver import Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests.helpers import paote, write_rows
from tests.report.pages import CUT_OFF_OR_SMALL, assert_each_quote_once, shop
from tests.report.reviews import numbered

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("put Firefox on the PATH")
    folder = tmp_path_factory.mktemp("firefox")
    paote("report", write_rows(folder / "in.jsonl", numbered(shop())), "-o", folder / "out.html")
    # A window cannot be as narrow as a phone, but a frame can.
    (folder / "phone.html").write_text('<iframe src="out.html" width="390" height="700"></iframe>')
    offline = {"network.dns.disabled": True, "network.connectivity-service.enabled": False}
    browser = Marionette(
        bin=os.path.realpath(program),
        port=0,
        headless=True,
        prefs=offline,
        gecko_log=str(folder / "log"),
    )
    browser.start_session()
    browser.timeout.implicit = 20
    yield browser, folder
    browser.cleanup()


def test_the_page_from_disk_by_keyboard_and_in_print(firefox):
    browser, folder = firefox

    def find(selector):
        return browser.find_element("css selector", selector)

    browser.navigate((folder / "out.html").as_uri() + "#product=App")
    entry = find("#problems .entry")
    assert find("#scope").text == "220 reviews of 441 · mean rating 3.18 · App"
    assert "50.0% of reviews since 2024-07" in find("#rises").text
    entry.send_keys(Keys.ENTER)
    assert (find("#evidence .hint").text, find("#evidence mark").text) == (
        "60 reviews.",
        "cannot log in",
    )
    assert_each_quote_once(base64.b64decode(browser._send_message("WebDriver:Print", {}, "value")))
    find("#evidence button").send_keys(Keys.ESCAPE)
    find("#clear").send_keys(Keys.ENTER)
    Wait(browser, 20).until(lambda _: find("#scope").text == "441 reviews · mean rating 4.09")


def test_the_width_of_a_phone(firefox):
    browser, folder = firefox
    browser.navigate((folder / "phone.html").as_uri())
    browser.switch_to_frame(0)
    browser.find_element("css selector", "#topics td")
    assert browser.execute_script(f"return {CUT_OFF_OR_SMALL}") == []
