"""Which papers are one paper. A wrong merge would move ratings for good, so doubt keeps papers apart."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from limeade_core.ingest.papers import ARXIV_ID, Paper, link
from limeade_core.ingest.receipt import quoted
from limeade_core.store.importing import CONTENT

SAME_TEXT, RELATED_TEXT = 0.8, 0.5
TELLING_TITLE = 25
"""Letters. Shorter titles, such as "Editorial" or "Hamlet", are shared by many."""
NAMESAKES = 50


def overlap(one: str, other: str) -> float:
    """The share of the shorter text's runs of five letters that the other has. It needs no spaces."""
    if one == other:
        return float(bool(one))
    letters = (re.sub(r"[\s!-/:-@]", "", text.casefold()) for text in (one, other))
    a, b = ({text[start : start + 5] for start in range(max(len(text) - 4, 1))} for text in letters)
    return len(a & b) / min(len(a), len(b))


def _differ(old: Paper, new: Paper, name: str) -> bool:
    return bool(old[name] and new[name]) and old[name] != new[name]


def _resemble(old: Paper, new: Paper) -> bool:
    return any(overlap(old[name], new[name]) >= RELATED_TEXT for name in ("title", "abstract"))


def _two_preprints(old: Paper, new: Paper) -> bool:
    one, other = (ARXIV_ID.fullmatch(paper["paper_id"]) for paper in (old, new))
    return bool(one and other and one[1] != other[1])


def _same_by_id(old: Paper, new: Paper) -> bool:
    """Two files may each number their rows from 1. An arXiv id names one paper, however it is rewritten."""
    if ARXIV_ID.fullmatch(new["paper_id"]):
        return True
    if new["doi"] and new["doi"] == old["doi"]:
        return _same_by_doi(old, new)
    if new["loose"]:
        return new["paper_id"] == new["spare_id"] or _same_by_title(old, new | {"named": False})
    return _resemble(old, new) or not (_differ(old, new, "title") or _differ(old, new, "abstract"))


def _same_by_doi(old: Paper, new: Paper) -> bool:
    """The abstracts of a conference often share one DOI."""
    return not _differ(old, new, "abstract") or _resemble(old, new)


def _same_by_title(old: Paper, new: Paper) -> bool:
    if old["title_key"] != new["title_key"] or _differ(old, new, "doi"):
        return False
    telling = len(new["title_key"]) >= TELLING_TITLE
    if _differ(old, new, "year") and abs(old["year"] - new["year"]) > telling:
        return False
    if old["abstract"] and new["abstract"]:
        return overlap(old["abstract"], new["abstract"]) >= SAME_TEXT
    names = [set(re.findall(r"\w{2,}", " ".join(paper["authors"]).casefold())) for paper in (old, new)]
    if all(names) and not names[0] & names[1]:
        return False
    return telling or not new["named"] or (all(names) and old["year"] == new["year"])


@dataclass
class Merger:
    """Takes, in order, the rows of one file that share an id, a DOI or a title with anything."""

    overwrite: bool
    distinct: bool
    """The file is an export, whose rows are known to be different papers."""
    by_id: dict[str, Paper] = field(default_factory=dict)
    by_key: dict[tuple[str, str], list[Paper]] = field(default_factory=lambda: defaultdict(list))
    changed: dict[str, Paper] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)

    def know(self, paper: Paper) -> None:
        for name in (paper["paper_id"], *paper["aliases"]):
            self.by_id.setdefault(name, paper)
        for name in ("doi", "title_key"):
            if paper[name] and len(namesakes := self.by_key[name, paper[name]]) < NAMESAKES:
                namesakes.append(paper)

    def take(self, new: Paper) -> tuple[str, str]:
        """The outcome, and the id that the row's paper has from now on, or why it has none."""
        holder = self.by_id.get(new["paper_id"])
        if holder and ((self.overwrite and not new["loose"]) or _same_by_id(holder, new)):
            return self._merge(holder, new)
        if holder and not new["loose"]:
            return "rejected", (
                f"its id {quoted(new['paper_id'])} belongs to another paper, {quoted(holder['title'])}; "
                "--overwrite replaces that one, and --map paper_id= gives this file's papers new ids"
            )
        if holder:
            new["paper_id"] = new["spare_id"]
            if twin := self.by_id.get(new["spare_id"]):
                return self._merge(twin, new)
        for name, same in (("doi", _same_by_doi), ("title_key", _same_by_title)):
            for old in self.by_key.get((name, new[name]), []):
                apart = (self.distinct and "row" in old) or _two_preprints(old, new)
                if not apart and same(old, new):
                    return self._merge(old, new)
        self._name(new, new["aliases"])
        self.know(new)
        return "added", new["paper_id"]

    def _name(self, paper: Paper, names: list[str]) -> bool:
        unused = [name for name in names if name not in self.by_id and name != paper["paper_id"]]
        self.by_id |= dict.fromkeys(unused, paper)
        self.aliases |= dict.fromkeys(unused, str(paper["paper_id"]))
        return bool(unused)

    def _merge(self, old: Paper, new: Paper) -> tuple[str, str]:
        """A later file's row of the same id corrects a paper. Any other duplicate only fills its blanks."""
        corrects = (
            new["first"] and not new["loose"] and new["paper_id"] == old["paper_id"] and "row" not in old
        )
        changes = {
            name: new[name]
            for name in CONTENT
            if new[name] and new[name] != old[name]
            if not old[name] or (corrects and not (name == "url" and new["url"] == link(new)))
        }
        if changes:
            old |= changes
            self.changed[old["paper_id"]] = old
            if "doi" in changes:
                self.by_key["doi", old["doi"]].append(old)
        renamed = self._name(old, [new["paper_id"], *new["aliases"]])
        return "merged" if changes or renamed or "row" in old else "unchanged", old["paper_id"]
