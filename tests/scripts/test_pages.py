"""No excerpt, link or figure in the lessons and guides has gone stale."""

import re
import unittest

from lib.book import figures, markdown
from lib.project import ROOT, chapters

LESSON_ORDER = [
    "What you will learn",
    "The idea",
    "A whole program",
    "The code",
    "Predict, then run",
    "What the output means",
    "Common mistakes",
    "Exercises",
    "Questions",
    "Further reading",
]


def stripped_lines(text):
    return [line.strip() for line in text.splitlines() if line.strip()]


def first_stale_line(excerpt, source):
    """Pieces are runs of lines with `// ...` between them; each must stand whole, and in order."""
    remaining = "\n" + "\n".join(stripped_lines(source)) + "\n"
    for piece in re.split(r"^\s*// \.\.\.\s*$", excerpt, flags=re.MULTILINE):
        wanted = "\n"
        for line in stripped_lines(piece):
            wanted += line + "\n"
            if wanted not in remaining:
                return line
        remaining = remaining[remaining.index(wanted) + len(wanted) - 1 :]
    return None


def block_problem(page, block):
    excerpts = [
        note.partition(":")[2].strip() for note in block.notes if note.startswith("excerpt:")
    ]
    if not excerpts:
        unmarked = block.language in ("cpp", "cuda", "c++") and "sketch" not in block.notes
        return "C++ needs <!-- excerpt: FILE --> or <!-- sketch --> before it" if unmarked else None
    source = page.parent / excerpts[0]
    if not source.is_file():
        return f"there is no {excerpts[0]}"
    line = first_stale_line(block.code, source.read_text(encoding="utf-8"))
    return line and f"{excerpts[0]} does not have this line here: {line}"


def link_problem(page, target):
    place = markdown.resolve(page, target)
    if place is None:
        return None
    path, anchor = place
    if path.match("chapters/*/exercises/*"):  # the learner may have moved it; its hints stay
        path = path.parents[1] / "hints" / f"{path.stem}.md"
    if not path.exists():
        learners_or_withheld = {"exercises", "solutions"} & {path.name, path.parent.name}
        return None if learners_or_withheld else "no such file"
    if anchor and path.suffix == ".md" and anchor not in markdown.anchors(path):
        return "no such heading"
    return None


def name(page):
    return page.relative_to(ROOT).as_posix()


class Pages(unittest.TestCase):
    def assert_none(self, problems):
        self.assertFalse(bool(problems), "\n" + "\n".join(problems))

    def test_excerpts_are_in_their_files(self):
        self.assert_none(
            [
                f"{name(page)}:{block.line}: {problem}"
                for page in markdown.pages()
                for block in markdown.blocks(page)
                if (problem := block_problem(page, block))
            ]
        )

    def test_links_lead_somewhere(self):
        self.assert_none(
            [
                f"{name(page)}: {link['target']}: {problem}"
                for page in markdown.pages()
                for link in markdown.LINK.finditer(markdown.prose(page))
                if link["target"] and (problem := link_problem(page, link["target"]))
            ]
        )

    def test_lessons_share_one_order(self):
        for chapter in chapters():
            with self.subTest(chapter):
                text = markdown.prose(ROOT / "chapters" / chapter / "README.md")
                headings = re.findall(r"^## (.+)$", text, flags=re.MULTILINE)
                self.assertEqual(headings, list(LESSON_ORDER))
                self.assertTrue(any(ROOT.glob(f"chapters/{chapter}/program/*.cu")))
                self.assertIn("![", text, "a lesson has a picture")
                self.assertIn("<details>", text, "a lesson folds its answers")

    def test_a_whole_program_stands_alone_and_its_lesson_runs_it_first(self):
        for program in sorted(ROOT.glob("chapters/*/program/*.cu")):
            with self.subTest(name(program)):
                source = program.read_text(encoding="utf-8")
                compile_line = source.splitlines()[0].removeprefix("// ")
                self.assertRegex(compile_line, rf"^nvcc .*{program.name} -o {program.stem}\b")
                self.assertNotRegex(source, r'#include ("|<workbook/)')
                blocks = markdown.blocks(program.parents[1] / "README.md")
                commands = [block.code for block in blocks if block.language == "sh"]
                self.assertIn(f"workbook.py try {name(program)}", commands[0])
                self.assertIn(compile_line, "".join(commands))

    def test_figures_come_from_the_committed_results(self):
        stale = [f"{name(path)}: run workbook.py docs --figures" for path in figures.stale_files()]
        self.assert_none(stale)


class TheChecksThemselves(unittest.TestCase):
    SOURCE = "int a;\n\n  int b;\nint c;\nint d;\n"

    def test_a_true_excerpt_passes(self):
        self.assertIsNone(first_stale_line("int a;\nint b;\n  // ...\nint d;\n", self.SOURCE))

    def test_a_changed_missing_or_moved_line_is_named(self):
        self.assertEqual(first_stale_line("int a;\nint e;\n", self.SOURCE), "int e;")
        self.assertEqual(first_stale_line("int a;\nint c;\n", self.SOURCE), "int c;")
        self.assertEqual(first_stale_line("int c;\n// ...\nint a;\n", self.SOURCE), "int a;")

    def test_a_dead_link_is_named(self):
        page = ROOT / "README.md"
        self.assertEqual(link_problem(page, "docs/nowhere.md"), "no such file")
        self.assertEqual(link_problem(page, "docs/commands.md#nowhere"), "no such heading")
        self.assertIsNone(link_problem(page, "docs/commands.md#exit-status"))
