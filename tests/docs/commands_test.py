"""Holds the manual's commands and flags to the --help of the programs in the folder PROGRAMS."""

import os
import re
import subprocess
import unittest
from pathlib import Path

PAGES = [Path("README.md"), Path("templates/game/README.md"), *sorted(Path("docs").glob("*.md"))]
FLAG = r"(?<![\w-])--[a-z][a-z-]*"
FLAGS_OF_ALL = {"--help", "--version"}
# These begin lines of files, and texts that are hashed.
FORMAT_WORDS = {"juggler bans", "juggler fleet", "juggler known"}
# A program, its command if it has any, and what follows up to the end or another command.
USE = r"(?:^|\$\()(juggler-load\b|juggler(?:-server)? [a-z]+\b)((?:(?!\$\()[^#|;)])*)"


def help_of(program, *command):
    words = [Path(os.environ["PROGRAMS"], program), *command, "--help"]
    return subprocess.run(words, capture_output=True, text=True, check=True).stdout


def read_flags():
    """The flags of each command, under a name such as "juggler play"."""
    helps = {"juggler-load": help_of("juggler-load")}
    for program in ("juggler", "juggler-server"):
        for command in re.findall(r"(?m)^  ([a-z]+)  +\S", help_of(program)):
            helps[f"{program} {command}"] = help_of(program, command)
    return {name: set(re.findall(rf"(?m)^  (?:-\w, )?({FLAG})", text))
            for name, text in helps.items()}


def code_lines(page):
    text = page.read_text(encoding="utf-8")
    for block in re.findall(r"(?ms)^```sh\n(.*?)^```$", text):
        yield from block.replace("\\\n", " ").splitlines()
    yield from re.findall(r"`([^`]+)`", re.sub(r"(?ms)^```.*?^```$", "", text))


class Commands(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.flags = read_flags()

    def test_each_command_in_the_manual_exists_and_takes_its_flags(self):
        uses = [(page, *use) for page in PAGES for line in code_lines(page)
                for use in re.findall(USE, line) if use[0] not in FORMAT_WORDS]
        self.assertGreater(len(uses), 100)
        for page, command, rest in uses:
            with self.subTest(page=str(page), use=command + rest):
                self.assertIn(command, self.flags.keys())
                self.assertEqual(set(re.findall(FLAG, rest)) - self.flags[command], set())

    def test_each_flag_is_in_the_manual(self):
        flags = set().union(*self.flags.values()) - FLAGS_OF_ALL
        self.assertGreater(len(flags), 50)
        described = {flag for page in PAGES for line in code_lines(page)
                     for flag in re.findall(FLAG, line)}
        self.assertEqual(flags - described, set())


if __name__ == "__main__":
    unittest.main()
