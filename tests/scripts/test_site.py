"""The site builds without a warning, works offline, and says what the Markdown says."""

import html
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from lib.book import markdown, site
from lib.book.doxygen_page import page_id


def words(text):
    return " ".join(text.split())


@unittest.skipUnless(shutil.which("doxygen"), "needs Doxygen")
class Site(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = site.build(Path(scratch.name)).parent

    def source(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def test_every_link_and_picture_is_inside_it(self):
        for page in markdown.pages():
            source = self.source(f"{page_id(page)}.html")
            for kind, address in re.findall(r'\b(href|src)="([^"]+)"', source):
                if address.startswith("javascript:") or (kind == "href" and "://" in address):
                    continue
                with self.subTest(page=page, address=address):
                    file, _, anchor = address.partition("#")
                    self.assertTrue((self.folder / file).exists())
                    if anchor and file:
                        self.assertTrue(f'id="{anchor}"' in self.source(file))

    def test_code_comes_through_letter_for_letter(self):
        for page in markdown.pages():
            source = self.source(f"{page_id(page)}.html")
            shown = words(html.unescape(re.sub(r"<[^>]*>", "", source)))
            prose = re.sub(r"<!--.*?-->|!\[.*?\]", "", markdown.prose(page), flags=re.DOTALL)
            pieces = [span[2].replace("\\|", "|") for span in markdown.CODE_SPAN.finditer(prose)]
            pieces += [line for block in markdown.blocks(page) for line in block.code.splitlines()]
            with self.subTest(page=page):
                self.assertEqual([piece for piece in pieces if words(piece) not in shown], [])
                self.assertEqual(source.count("<details>"), prose.count("<details>"))
                tables = len(re.findall(r"^\|[-:| ]+\|$", prose, flags=re.MULTILINE))
                self.assertEqual(source.count('class="markdownTable"'), tables)

    def test_links_and_code_keep_the_spaces_around_them(self):
        shown = words(re.sub(r"<[^>]*>", "", self.source("index.html")))
        self.assertTrue("Then read lesson 01. workbook.py check shows" in shown)

    def test_the_search_knows_the_lessons_text(self):
        self.assertTrue("wavefront" in self.source("sections.js").lower())
        self.assertIn("sections.js", self.source("find.html"))
        self.assertFalse("///" in self.source("find.html"))
