"""Builds the site with Doxygen."""

from __future__ import annotations

import json
import re
import shutil
import subprocess
from pathlib import Path

from lib.book import markdown
from lib.book.doxygen_page import RAW_MARK, Translator, anchor_id, page_id
from lib.project import ROOT, WRONG, Failure, say

SETTINGS = ROOT / "docs" / "site"


def contents_page(title: str, name: str, pages: list[Path]) -> str:
    """A page that the navigation tree shows others under."""
    return f"# {title} {{#{name}}}\n\n" + "".join(f"- @subpage {page_id(p)}\n" for p in pages)


def search_index(pages: list[Path]) -> str:
    """The text of every section. Doxygen's own search knows only titles and the API's names."""
    entries = []
    for page in pages:
        headings = iter(markdown.anchors(page))
        title = ""
        sections: list[dict[str, str]] = []
        for part in markdown.parts(page):
            if isinstance(part, markdown.Block):
                sections[-1]["text"] += part.code
                continue
            for line in re.sub(
                r"<!--.*?-->|</?(details|summary|code)>|\*\*", "", part
            ).splitlines():
                heading = markdown.HEADING.match(line)
                if heading:
                    words = markdown.plain(heading[2])
                    address = f"{page_id(page)}.html#{anchor_id(page, next(headings))}"
                    name = f"{title}: {words}" if title else words
                    sections.append({"title": name, "address": address, "text": ""})
                    title = title or words
                elif sections:
                    sections[-1]["text"] += markdown.plain(line) + " "
        entries += sections
    return f"const sections = {json.dumps(entries)};\n"


def write_sources(folder: Path, html: Path) -> None:
    """Writes what Doxygen reads into `folder`, and what the pages load into `html`."""
    translator = Translator()
    pages = markdown.pages()
    texts = {page: translator.page(page) for page in pages}
    while waiting := translator.linked - texts.keys():
        texts.update({path: translator.listing(path) for path in waiting})

    lessons = [page for page in pages if ROOT / "chapters" in page.parents]
    guides = [page for page in pages if ROOT / "docs" in page.parents]
    files = {f"{page_id(path)}.md": text for path, text in texts.items()}
    # Doxygen lists pages in the order of their files' names.
    files["1.md"] = contents_page("Lessons", "lessons", lessons)
    files["2.md"] = contents_page("Guides", "guides", guides)
    files["3.md"] = contents_page("Source files", "sources", sorted(texts.keys() - set(pages)))
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    shutil.copy(SETTINGS / "search.dox", folder / "4.dox")

    for picture in translator.pictures:
        shutil.copy(picture, html / (page_id(picture) + picture.suffix))
    (html / "sections.js").write_text(search_index(pages), encoding="utf-8")


def build(folder: Path) -> Path:
    """Returns the site's first page. Any warning of Doxygen's fails the build."""
    if shutil.which("doxygen") is None:
        raise Failure(
            "the site needs Doxygen: `sudo apt install doxygen` or `brew install doxygen`. "
            "The lessons also read well as they are, in chapters/*/README.md."
        )
    for name in ("source", "html"):
        shutil.rmtree(folder / name, ignore_errors=True)
        (folder / name).mkdir(parents=True)
    write_sources(folder / "source", folder / "html")

    settings = (SETTINGS / "Doxyfile").read_text(encoding="utf-8")
    settings += f'INPUT += "{(folder / "source").as_posix()}"\n'
    settings += f'OUTPUT_DIRECTORY = "{folder.as_posix()}"\n'
    result = subprocess.run(
        ["doxygen", "-"], input=settings, cwd=ROOT, capture_output=True, encoding="utf-8"
    )
    if result.returncode != 0 or result.stderr:
        say(result.stderr.strip())
        raise Failure("Doxygen found the problems above", WRONG)
    for page in (folder / "html").glob("*.html"):
        text = re.sub(f" ?{RAW_MARK}", "", page.read_text(encoding="utf-8"))
        page.write_text(text, encoding="utf-8")
    return folder / "html" / "index.html"
