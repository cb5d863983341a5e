"""A study's tables as of one moment."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path

import pandas as pd

from limeade_core.errors import LimeadeError
from limeade_core.library import Library
from limeade_core.spreadsheet import to_csv
from simulations.statistics import ALPHA
from simulations.studies import analysis, tidy
from simulations.studies.analysis import UNIT
from simulations.studies.design import BEHAVIOUR, EFFORT, PERFORMANCE, QUALITY
from simulations.studies.participant import Participant
from simulations.studies.study import Study

FINDINGS = {
    "feed": {
        "preferences": "Forced choices: two-sided binomial tests, with Holm's correction",
        "comparisons": "Ratings and blind feed quality: paired t-tests, with Holm's correction",
        "means": "Means, with 95% intervals",
        "reliability": "Cronbach's alpha",
    },
    "facets": {
        "anova": "Repeated-measures ANOVA, and Holm's correction over the measures",
        "comparisons": "Paired t-tests, with Bonferroni's correction within each measure",
        "means": "Means, with 95% intervals",
        "reliability": "Cronbach's alpha",
        "by-value": "Accuracy on items with and without each value",
        "by-value-and-condition": "Accuracy on items with and without each value, in each condition",
    },
}
DATA = {
    "feed": ("progress", "measures", "responses", "choices", "blind-ratings", "comments"),
    "facets": ("progress", "measures", "responses", "decisions", "values", "comments"),
}


class Results:
    """The analysis is of those who finished. The tidy data also holds the unfinished, marked as such."""

    def __init__(self, study: Study, *, drop_fast: bool = False) -> None:
        self.design, self.kind, self._toml = study.design, study.design.kind, study.toml
        self._everything = study.read()
        self.conditions = [condition.name for condition in study.design.conditions]
        self._people = [
            Participant(study, owner.partition("/")[2], records)
            for owner, records in self._everything.items()
            if "invitation" in records
        ]
        rows = [row for person in self._people for row in tidy.progress(person)]
        self.progress = pd.DataFrame(rows, columns=None if rows else ["participant", "status"])
        finished = [row for row in rows if row["status"] == "finished"]
        self.too_fast = [row["participant"] for row in finished if row.get("too_fast")]
        self.analysed = [row["participant"] for row in finished if not (drop_fast and row.get("too_fast"))]
        self._tables: dict[str, pd.DataFrame] = {"progress": self.progress}

    @classmethod
    def of(cls, library: Library, name: str, drop_fast: bool = False) -> "Results":
        return cls(Study(library, name), drop_fast=drop_fast)

    def table(self, name: str) -> pd.DataFrame:
        """Any of FINDINGS or DATA."""
        if name not in (known := [*FINDINGS[self.kind], *DATA[self.kind]]):
            raise LimeadeError(f"This study has no table {name!r}. It has {', '.join(known)}.")
        if name not in self._tables:
            if name in FINDINGS[self.kind]:
                self._tables[name] = self._finding(name) if self.analysed else pd.DataFrame()
            elif name == "measures":
                self._tables[name] = self._measures() if self.analysed else pd.DataFrame()
            else:
                self._tables[name] = self._tidy(getattr(tidy, name.replace("-", "_")))
        return self._tables[name]

    def write(self, folder: Path) -> None:
        """Every table as CSV, with the design."""
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "design.toml").write_text(self._toml, "utf-8")
        for name in (*FINDINGS[self.kind], *DATA[self.kind]):
            (folder / f"{name}.csv").write_text(to_csv(self.table(name)), "utf-8", newline="")

    @property
    def groups(self) -> dict[str, list[str]]:
        """The measures, as the papers group them."""
        own = {"Feed quality": QUALITY, "Effort": EFFORT}
        if self.kind == "facets":
            own = {"Performance": PERFORMANCE, "Behaviour": BEHAVIOUR}
        return {
            title: list(names)
            for title, names in ({"Perceptions": self.design.measures} | own).items()
            if names
        }

    @property
    def headline(self) -> str:
        counts = self.progress.status.value_counts()
        finished, started = counts.get("finished", 0), counts.get("started", 0)
        words = [f"Finished: {finished} of {len(self.progress)} invited. Under way: {started}."]
        if self.too_fast:
            fate = "analysed with the rest" if len(self.analysed) == finished else "left out"
            words.append(f"Too fast: {len(self.too_fast)}, {fate}.")
        if self.analysed:
            tests = [self.table("anova")] if self.kind == "facets" else self._feed_tests
            found = dict.fromkeys(
                name for each in tests for name in each[each.p_corrected < ALPHA].iloc[:, 0]
            )
            words.append(
                f"The conditions differ in: {', '.join(found)}."
                if found
                else "No difference can be told yet."
            )
        return " ".join(words)

    def _tidy(self, rows_of: Callable[[Participant], tidy.Rows]) -> pd.DataFrame:
        frame = pd.DataFrame([row for person in self._people for row in rows_of(person)])
        if frame.empty:
            return frame
        flags = self.progress.assign(finished=self.progress.status == "finished")
        return frame.merge(flags.filter(["participant", "finished", "too_fast"]), on="participant")

    def of_analysed(self, name: str, *columns: str) -> pd.DataFrame:
        """`columns` are those needed of a table that a design may leave empty."""
        frame = self.table(name)
        return frame[frame.participant.isin(self.analysed)] if len(frame) else pd.DataFrame(columns=columns)

    def _measures(self) -> pd.DataFrame:
        responses = self.of_analysed("responses", *UNIT, "measure", "score")
        scales = responses.groupby([*UNIT, "measure"], as_index=False, sort=False).score.mean()
        if self.kind == "facets":
            own = analysis.facet_measures(self.of_analysed("decisions"))
        else:
            own = self._tidy(partial(tidy.feed_measures, everything=self._everything))
        every = pd.concat([scales, own[own.participant.isin(self.analysed)][scales.columns]])
        return every.astype({"score": float}).sort_values(
            ["participant", "position"], kind="stable", ignore_index=True
        )

    @cached_property
    def _feed_tests(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        return analysis.with_holm(
            analysis.binomial_tests(self.of_analysed("choices", "question"), self.conditions),
            analysis.paired_tests(self.table("measures"), [*self.design.measures, *QUALITY], self.conditions),
        )

    def _finding(self, name: str) -> pd.DataFrame:
        if name == "reliability":
            return analysis.reliability(self.of_analysed("responses", "scale"))
        if name.startswith("by-value"):
            by = ["condition"] * name.endswith("condition")
            return analysis.accuracy_by_value(self.of_analysed("decisions"), self.of_analysed("values"), by)
        scores = (
            self.table("measures"),
            [each for group in self.groups.values() for each in group],
            self.conditions,
        )
        if name == "means":
            return analysis.means(*scores)
        if name == "anova":
            return analysis.anovas(*scores)
        if self.kind == "facets":
            return analysis.with_bonferroni(analysis.paired_tests(*scores))
        return self._feed_tests[name == "comparisons"]
