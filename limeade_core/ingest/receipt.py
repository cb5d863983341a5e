"""What became of every row."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

SHOWN = 100


class Rejection(NamedTuple):
    line: int
    reason: str


@dataclass
class Receipt:
    """read = added + merged + unchanged + rejected. A file of papers with labels gets two receipts."""

    file: str
    content: Literal["papers", "events"] = "papers"
    unit: str = "line"
    """What `Rejection.line` counts: lines of text, or rows or records where a format has no lines."""
    read: int = 0
    added: int = 0
    merged: int = 0
    unchanged: int = 0
    rejections: list[Rejection] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def rejected(self) -> int:
        return len(self.rejections)

    @property
    def counts(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in ("read", "added", "merged", "unchanged", "rejected")}

    def reject(self, line: int, reason: str) -> None:
        self.rejections.append(Rejection(int(line), reason))

    def extend(self, more: "Receipt") -> None:
        """Add the next page of one source."""
        self.rejections += [Rejection(self.read + line, reason) for line, reason in more.rejections]
        for name in ("read", "added", "merged", "unchanged"):
            setattr(self, name, getattr(self, name) + getattr(more, name))

    @property
    def summary(self) -> str:
        read, *outcomes = (f"{count:,} {name}" for name, count in self.counts.items())
        return "\n  ".join([f"{self.file} ({self.content}): {read} = {' + '.join(outcomes)}", *self.notes])

    def __str__(self) -> str:
        rejections = [f"{self.unit} {line}: {reason}" for line, reason in self.rejections[:SHOWN]]
        if self.rejected > SHOWN:
            rejections.append(f"{self.rejected - SHOWN:,} more were rejected; --format json lists them all.")
        return "\n  ".join([self.summary, *rejections])


def quoted(value: object) -> str:
    """A cell, short enough for a message and with no control character left to act on a terminal."""
    text = str(value)
    return repr(text if len(text) <= 60 else f"{text[:57]}...")
