"""What a process holds over time, and whether that is flat once it has warmed up."""

import os
from dataclasses import dataclass
from pathlib import Path
from statistics import median

PARTS = 6
WARMING_PARTS = 2
# Matches come and go between readings, and a recording's file is open while it is written.
MEMORY_SLACK = 0.05
FILES_SLACK = 2


@dataclass(frozen=True)
class Weight:
    resident_mib: float
    files: int
    threads: int


def weigh(process_id: int) -> Weight:
    folder = Path(f"/proc/{process_id}")
    pages = int((folder / "statm").read_text().split()[1])
    return Weight(pages * os.sysconf("SC_PAGE_SIZE") / 2**20, len(os.listdir(folder / "fd")),
                  len(os.listdir(folder / "task")))


def medians(values: list[float]) -> list[float]:
    """One for each of the run's equal parts."""
    ends = [len(values) * part // PARTS for part in range(PARTS + 1)]
    return [median(values[start:end]) for start, end in zip(ends, ends[1:])]


def growth(values: list[float]) -> tuple[float, float]:
    """The medians of the first half of what follows warming up, and of the second."""
    warm = values[len(values) * WARMING_PARTS // PARTS :]
    return median(warm[: len(warm) // 2]), median(warm[len(warm) // 2 :])


def judge(name: str, weights: list[Weight], judge_memory: bool) -> list[str]:
    """Prints the weights, and returns what has grown."""
    faults = []
    for label, values, share, slack in (
        ("resident MiB", [w.resident_mib for w in weights], MEMORY_SLACK, 0),
        ("open files", [float(w.files) for w in weights], 0, FILES_SLACK),
        ("threads", [float(w.threads) for w in weights], 0, 0),
    ):
        print(f"{name + ', ' + label:28}" + "".join(f"{value:8.1f}" for value in medians(values)))
        before, after = growth(values)
        if after > before * (1 + share) + slack and (judge_memory or not share):
            faults.append(f"{name}: {label} grew from {before:.1f} to {after:.1f}")
    return faults
