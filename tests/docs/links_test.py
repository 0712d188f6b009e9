"""Every link in the manual leads somewhere, and so does every mention of a page in the source."""

import re
import unittest
from pathlib import Path

INDEX = Path("docs/README.md")
PAGES = [Path("README.md"), *sorted(Path("docs").glob("*.md"))]
SOURCE_FOLDERS = ("client", "deploy", "docs", "games", "packaging", "protocol", "scripts", "server",
                  "shared", "templates", "tests")
SOURCE_SUFFIXES = {".c", ".h", ".js", ".lua", ".py", ".service", ".sh", ".yml"}


def prose(page):
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text(encoding="utf-8"))


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [target for target in targets if "://" not in target]


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(target, start):
    name, _, anchor = target.partition("#")
    path = start.parent / name if name else start
    return path.exists() and (not anchor or anchor in anchors(path))


class Links(unittest.TestCase):
    def test_each_link_has_its_file_and_heading(self):
        found = [(page, target) for page in PAGES for target in links(page)]
        self.assertGreater(len(found), 100)
        self.assertEqual([f"{page}: {target}" for page, target in found
                          if not leads_somewhere(target, page)], [])

    def test_the_index_lists_each_page(self):
        listed = {INDEX.name, *links(INDEX)}
        self.assertEqual([page.name for page in PAGES if page.name not in listed], [])

    def test_each_image_is_shown(self):
        shown = {page.parent / target for page in PAGES for target in links(page)}
        self.assertEqual(set(Path("docs/images").iterdir()) - shown, set())

    def test_each_page_that_the_source_names_exists(self):
        sources = [path for folder in SOURCE_FOLDERS for path in Path(folder).rglob("*")
                   if path.suffix in SOURCE_SUFFIXES and path.is_file()]
        found = [(path, target) for path in [Path("dev"), Path("Dockerfile"), *sources]
                 for target in re.findall(r"\bdocs/[\w-]+\.md(?:#[\w-]+)?",
                                          path.read_text(encoding="utf-8", errors="replace"))]
        self.assertGreater(len(found), 50)
        self.assertEqual([f"{path}: {target}" for path, target in found
                          if not leads_somewhere(target, Path("README.md"))], [])


if __name__ == "__main__":
    unittest.main()
