"""The HTML reports in a real browser. With SCREENSHOTS set to a folder, saves pictures of them."""

import os
import unittest
from pathlib import Path

from support.browser import CHROMIUM, Browser
from support.program import CAPTURE, SANITIZED, TESTDATA, ProgramTest
from support.tools import lack

REPORTS = {
    "size": ["size", CAPTURE, "--policy", "lru,arc,s3fifo,fifo"],
    "verdict": ["size", CAPTURE, "--config", "unbound.conf", "--process-memory", "170Mi",
                "--prefetch", "10%", "--vary", "traffic=1x,2x"],
    "replay": ["replay", CAPTURE, "--capacity", 2000, "--against", "baseline", "--details"],
    "layouts": ["layouts", "--entries", "5k"],
    "inspect": ["inspect", CAPTURE],
    "fleet": ["fleet", TESTDATA / "fleet/sites.csv"],
}
PHONE, DESKTOP = 360, 1200

# The labels of charts that are cut off, or that overlap another.
UNREADABLE_LABELS = """[...document.querySelectorAll(".chart")].flatMap(chart => {
  const frame = chart.getBoundingClientRect();
  const labels = [...chart.querySelectorAll("text:not(.tip)")]
    .map(text => ({text: text.textContent, box: text.getBoundingClientRect()}))
    .filter(label => label.box.width > 0);
  const overlap = (a, b) => a !== b && a.left < b.right && b.left < a.right &&
                            a.top < b.bottom - 2 && b.top < a.bottom - 2;
  return labels.filter(({box}) => box.left < frame.left || box.right > frame.right ||
    box.height < 11 || labels.some(other => overlap(box, other.box))).map(label => label.text);
})"""
# Those that stick out of their card, and cannot be scrolled.
CUT_TABLES = """[...document.querySelectorAll("table")].filter(table =>
  table.getBoundingClientRect().right > table.closest("section").getBoundingClientRect().right &&
  !table.closest(".scroll")).map(table => table.innerText)"""
VISIBLE_TIPS = """[...document.querySelectorAll("text.tip")]
  .filter(tip => getComputedStyle(tip).visibility === "visible").map(tip => tip.textContent)"""
BACKGROUND_LIGHTNESS = r"Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0])"


@unittest.skipIf(SANITIZED, "the page is the same in every build")
class Pages(ProgramTest):
    @classmethod
    def setUpClass(cls):
        if not CHROMIUM:
            lack("Chromium")
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def page(self, name):
        (self.folder / "unbound.conf").write_text("server:\n  msg-cache-size: 256k\n")
        self.run_program(*REPORTS[name], "--export", f"{name}.html")
        return self.folder / f"{name}.html"

    def check_page(self, page, width, theme):
        browser = self.browser
        browser.open(page, width, theme)
        if folder := os.environ.get("SCREENSHOTS"):
            Path(folder, f"{page.stem}-{width}-{theme}.png").write_bytes(browser.screenshot())
        requests = browser.reported("Network.requestWillBeSent")
        self.assertEqual([request["request"]["url"] for request in requests], [page.as_uri()])
        self.assertEqual(browser.reported("Log.entryAdded"), [])
        self.assertLessEqual(browser.evaluate("document.documentElement.scrollWidth"), width)
        self.assertGreater(browser.evaluate("document.querySelectorAll('.chart').length"), 0)
        self.assertEqual(browser.evaluate(UNREADABLE_LABELS), [])
        self.assertEqual(browser.evaluate(CUT_TABLES), [])
        self.assertEqual(browser.evaluate(BACKGROUND_LIGHTNESS) < 128, theme == "dark")

    def test_pages_load_nothing_and_read_well_on_a_phone_and_a_desktop(self):
        for name in REPORTS:
            with self.subTest(name):
                page = self.page(name)
                for width, theme in (DESKTOP, "light"), (PHONE, "dark"):
                    with self.subTest(width=width):
                        self.check_page(page, width, theme)

    def test_a_page_opens_with_what_it_is_about_and_then_the_answer(self):
        self.browser.open(self.page("verdict"), DESKTOP, "light")
        self.assertRegex(
            " ".join(self.browser.evaluate("document.body.innerText").split()),
            r"\A[^:]* Input .*unbound-full.pcap.zst Span .* 16,393 lookups Resolver unbound .*"
            r"unbound.conf What if .*--vary traffic=1x,2x.*--prefetch 10% Verdict: too small")

    def test_a_point_shows_its_values_on_hover(self):
        result = self.report("size", CAPTURE, "--capacity", "100,1000", "--export", "size.html")
        self.browser.open(self.folder / "size.html", DESKTOP, "light")
        self.assertEqual(self.browser.evaluate(VISIBLE_TIPS), [])
        self.browser.point_at(".target")
        hit_rate = result["curves"][0]["points"][0]["hit_rate"]
        self.assertRegex(" ".join(self.browser.evaluate(VISIBLE_TIPS)), f"{hit_rate:.1%} .* KiB")

    def test_a_name_from_a_capture_stays_text(self):
        self.run_program("generate", "-o", "a.pcap", "--responses", 9, "--names", 1)
        capture = self.folder / "a.pcap"
        label = self.report("inspect", capture)["demand"]["top_questions"][0]["name"].split(".")[0]
        markup = "<q>&lt".ljust(len(label), "x")
        capture.write_bytes(capture.read_bytes().replace(label.encode(), markup.encode()))
        self.run_program("inspect", capture, "--export", "a.html")
        self.browser.open(self.folder / "a.html", DESKTOP, "light")
        self.assertIn(markup, self.browser.evaluate("document.body.innerText"))
        self.assertIsNone(self.browser.evaluate("document.querySelector('q')"))


if __name__ == "__main__":
    unittest.main()
