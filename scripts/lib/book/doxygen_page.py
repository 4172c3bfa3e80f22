"""Turns a page written for GitHub into one that Doxygen shows alike.

Doxygen's Markdown has no anchors across pages and no folded answers, and it takes @, \\, # and %
for commands. So the pages stay plain Markdown, and the site is built from translated copies.
"""

from __future__ import annotations

import re
import textwrap
from html import escape
from pathlib import Path

from lib.book import markdown
from lib.project import ROOT

RAW_MARK = "<raw>"
CPP_SUFFIXES = (".cu", ".cuh", ".cpp", ".h")
FOLD = re.compile(r"<details>\s*<summary>(.*?)</summary>|</details>", re.DOTALL)
SPECIAL = re.compile(rf"{markdown.LINK.pattern}|\\[|*_<>]|::|--(?=\w)|[@\\#%\"$&<]")


def page_id(path: Path) -> str:
    """The page's name in the site, where it is that name plus .html."""
    if path == ROOT / "README.md":
        return "index"
    relative = path.relative_to(ROOT).as_posix().lower()
    # Hyphens, because Doxygen doubles each underscore in a file's name.
    return re.sub(r"[^a-z0-9]+", "-", re.sub(r"(/readme)?\.md$", "", relative)).strip("-")


def anchor_id(page: Path, anchor: str) -> str:
    return f"{page_id(page)}-{anchor}"


def code_block(code: str, is_cpp: bool) -> str:
    return f"\n```{'{.cpp}' if is_cpp else '{.unparsed}'}\n{textwrap.dedent(code).rstrip()}\n```\n"


def raw(html: str) -> str:
    """Doxygen adds a space before this, which the mark lets us remove, and without the span it
    would drop the one after."""
    return f"\\htmlonly{RAW_MARK}{html}\\endhtmlonly<span></span>"


def code_span(code: str) -> str:
    """Doxygen's own code spans change dashes and quotes, and end at a line's end."""
    text = escape(" ".join(code.replace("\\|", "|").split()))
    return raw("<code>" + re.sub(r"[|@/*\\]", lambda mark: f"&#{ord(mark[0])};", text) + "</code>")


class Translator:
    """Translates pages, and notes the files that they link to and show."""

    def __init__(self) -> None:
        self.linked: set[Path] = set()
        self.pictures: set[Path] = set()

    def page(self, page: Path) -> str:
        anchors = iter(markdown.anchors(page))

        def heading(line: str) -> str:
            marks, _, title = line.partition(" ")
            anchor = next(anchors)
            name = page_id(page) if marks == "#" else anchor_id(page, anchor)
            title = self.inline(page, markdown.plain(title))
            return f"{marks[1:] or '#'} {title} {{#{'mainpage' if name == 'index' else name}}}"

        pieces = []
        for part in markdown.parts(page):
            if isinstance(part, markdown.Block):
                block = code_block(part.code, part.language in ("cpp", "cuda", "c++"))
                pieces.append(textwrap.indent(block, part.indent))
                continue
            text = re.sub(r"<!--.*?-->", "", part, flags=re.DOTALL)
            for index, piece in enumerate(re.split(r"^(#+ .+)$", text, flags=re.MULTILINE)):
                pieces.append(heading(piece) if index % 2 else self.prose(page, piece))
        return "".join(pieces)

    def prose(self, page: Path, text: str) -> str:
        pieces, end = [], 0
        for fold in FOLD.finditer(text):
            summary = markdown.CODE_SPAN.sub(r"<code>\2</code>", " ".join((fold[1] or "").split()))
            html = f"<details><summary>{summary}</summary>" if summary else "</details>"
            pieces += [self.inline(page, text[end : fold.start()]), raw(html)]
            end = fold.end()
        return "".join([*pieces, self.inline(page, text[end:])])

    def inline(self, page: Path, text: str) -> str:
        def translate(found: re.Match[str]) -> str:
            if found["target"]:
                return self.link(page, found)
            if found[0].startswith("`"):
                return code_span(found[0].strip("`"))
            is_escape = len(found[0]) == 2 and found[0].startswith("\\")
            return raw(f"<span>&#{ord(found[0][1])};</span>") if is_escape else "\\" + found[0]

        return SPECIAL.sub(translate, text)

    def link(self, page: Path, link: re.Match[str]) -> str:
        address = link["target"]
        words = self.inline(page, link["text"])
        target = markdown.resolve(page, address)
        if target:
            path, anchor = target
            if (path / "README.md").exists():
                path /= "README.md"
            if not path.exists():  # a solution, in a student edition
                return words
            if path.suffix in (".svg", ".png"):
                self.pictures.add(path)
                address = page_id(path) + path.suffix
            else:
                self.linked.add(path)
                address = f"{page_id(path)}.html" + (
                    f"#{anchor_id(path, anchor)}" if anchor else ""
                )
        if link["image"]:
            return raw(f'<img src="{address}" alt="{escape(markdown.plain(link["text"]))}">')
        return raw(f'<a href="{escape(address)}">') + words + raw("</a>")

    def listing(self, path: Path) -> str:
        """A page that shows a source file, or lists a folder."""
        title = f"# {path.relative_to(ROOT).as_posix()} {{#{page_id(path)}}}\n\n"
        if path.is_file():
            code = path.read_text(encoding="utf-8", errors="replace")
            return title + code_block(code, path.suffix in CPP_SUFFIXES)
        names = sorted(file.name for file in path.iterdir() if file.name != "__pycache__")
        return title + self.inline(path / "index", "".join(f"- [`{n}`]({n})\n" for n in names))
