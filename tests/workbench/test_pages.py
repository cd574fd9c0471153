import re
import shutil
from pathlib import Path

import pytest

from hybridcoref import Chain, Document, Link, Mention
from hybridcoref.workbench.pages import document_page

TEXT = "Anna met her aunt. </script><script>document.title='x'</script> \x1b[31m She left."


def mention(words):
    return Mention(TEXT.index(words), TEXT.index(words) + len(words), words)


ANNA, HER, AUNT, SHE, MARKUP = map(
    mention, ("Anna", "her", "her aunt", "She", "aunt. </script><script>document")
)
DOCUMENT = Document(
    TEXT,
    (
        Chain((ANNA, HER), (Link(HER, ANNA, "link <b>mine</b>"),)),
        Chain((AUNT, MARKUP, SHE), (Link(SHE, AUNT, "scorer", 0.8),)),
    ),
    id="<i>story</i>",
)


@pytest.fixture(scope="module")
def chromium():
    webdriver = pytest.importorskip("selenium.webdriver")
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("no Chromium")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for argument in ("--headless", "--no-sandbox", "--disable-background-networking"):
        options.add_argument(argument)
    service = webdriver.ChromeService(shutil.which("chromedriver"))
    with webdriver.Chrome(options, service) as driver:
        yield driver


@pytest.fixture
def visit(chromium, tmp_path):
    def visit(html, width=1100):
        (tmp_path / "visited.html").write_text(html, "utf-8")
        chromium.set_window_size(width, 700)
        chromium.get((tmp_path / "visited.html").as_uri())
        assert not chromium.execute_script("return performance.getEntriesByType('resource')")
        return lambda selector: chromium.find_element("css selector", selector)

    return visit


def test_a_page_escapes_the_text_and_names_no_address():
    page = document_page([DOCUMENT])
    assert page.count("<script") == 2 and page.count("<span") == page.count("</span>")
    assert not re.search(r"\x1b|<i>|<b>mine|https?:|src=|href=", page)


def test_the_text_is_whole_with_nested_and_crossing_mentions(visit, chromium):
    find = visit(document_page([DOCUMENT]))
    assert find('[data-chain="2"] [data-chain="1"]').text == "her1"
    chromium.execute_script("document.querySelectorAll('sub').forEach(s => s.remove())")
    assert find(".text").text == TEXT.replace("\x1b", "\\x1b")
    assert chromium.title == "<i>story</i>"


def test_a_click_or_a_key_shows_the_chain_and_the_reason(visit, chromium):
    from selenium.webdriver import Keys

    find = visit(document_page([DOCUMENT]))
    find('.text [data-chain="1"][data-number="1"]').click()
    assert "her refers back to Anna\nlink <b>mine</b>" in find(".reason").text
    find('.text [data-chain="2"][data-number="2"]').send_keys(Keys.ENTER)
    assert "the scorer, 80% sure" in find(".reason").text and MARKUP.text in find(".reason").text
    chromium.switch_to.active_element.send_keys(Keys.RIGHT)
    assert "Mention 1 of 3" in find(".reason").text
    chromium.switch_to.active_element.send_keys(Keys.ESCAPE)
    assert not find(".reason").is_displayed()


def test_a_notebook_shows_the_same_page(visit, chromium):
    find = visit(DOCUMENT._repr_html_())
    chromium.switch_to.frame(find("iframe"))
    find(".mention").click()
    assert "Chain 1: Anna" in find(".reason").text


@pytest.mark.parametrize("command", ["diff", "errors"])
def test_reports_have_pages_that_fit_a_narrow_window(visit, chromium, bench, corpus, command):
    key = corpus(f"[Anna]1 fell. <script>x</script> [She]1 rose. {'Long' * 50}")
    bench(command, key, "--html", "report.html", rules="disable near")
    find = visit(Path("report.html").read_text("utf-8"), width=380)
    assert "Anna fell. <script>x</script> She" in find(".excerpt").get_attribute("textContent")
    assert find("mark").get_attribute("textContent") == "Anna"
    assert chromium.execute_script("return document.body.scrollWidth <= innerWidth")
