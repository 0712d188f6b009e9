"""Holds docs/limits.md to the code.

A row ends with a comment that names its constants, as NAME, FILE:NAME or NAME-1. The value of each
must be among the figures in the row's column of defaults.
"""

import re
import unittest
from collections import defaultdict
from pathlib import Path

UNITS = {"KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "million": 10**6, "s": 1000, "ms": 1}
NUMBER = r"\d[\d.]*(?:e\d+)?[fFuU]?"
DEFINITION = re.compile(
    rf"(?:\b([A-Z][A-Z_]+) = |\.([a-z_]+) = |#define (\w+) )({NUMBER}(?: (?:\*|<<) {NUMBER})*)"
    r"(?=[,;}]| }| +//|$)", re.MULTILINE)


def evaluate(expression):
    words = expression.lower().replace("f", "").replace("u", "").split()
    value = float(words[0])
    for operator, operand in zip(words[1::2], words[2::2]):
        value *= float(operand) if operator == "*" else 2 ** int(operand)
    return value


def read_constants():
    constants = defaultdict(set)
    for folder in ("shared", "protocol", "server", "client"):
        for path in Path(folder).rglob("*.[ch]"):
            for *names, expression in DEFINITION.findall(path.read_text(encoding="utf-8")):
                for name in ("".join(names), f"{path.name}:{''.join(names)}"):
                    constants[name].add(evaluate(expression))
    return constants


def figures(text):
    """Each as it is written, and in its smallest unit."""
    found = set()
    for digits, unit in re.findall(r"(\d+(?:,\d{3})*(?:\.\d+)?)(?: (\w+))?", text):
        number = float(digits.replace(",", ""))
        found |= {number, number * UNITS.get(unit, 1)}
    return found


def read_rows():
    lines = Path("docs/limits.md").read_text(encoding="utf-8").splitlines()
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if line[:2] == "| "]
    return [row for row in rows[1:] if not row[0].startswith("**")]


class LimitsPage(unittest.TestCase):
    def test_each_figure_is_that_of_the_code(self):
        constants = read_constants()
        rows = read_rows()
        self.assertGreater(len(rows), 100)
        for limit, default, _, past in rows:
            for word in " ".join(re.findall(r"<!-- (.*) -->", past)).split():
                name, _, less = word.partition("-")
                with self.subTest(limit=limit, constant=word):
                    self.assertEqual(len(constants[name]), 1, f"it is {constants[name] or 'gone'}")
                    self.assertIn(min(constants[name]) - int(less or 0), figures(default))

    def test_each_flag_exists(self):
        programs = [*Path("server/program").glob("*.c"), *Path("client/program").glob("*.[ch]")]
        source = "".join(path.read_text(encoding="utf-8") for path in programs)
        flags = [flag for row in read_rows() for flag in re.findall(r"`--([a-z-]+)`", row[2])]
        self.assertGreater(len(flags), 5)
        self.assertEqual([flag for flag in flags if f'{{"{flag}",' not in source], [])


if __name__ == "__main__":
    unittest.main()
