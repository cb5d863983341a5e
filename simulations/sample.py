"""A generated collection and log, for a first look with no data at hand.

The readers never see a ranker or an explanation, so the log cannot favour one. Each has a taste for a few
themes, rates papers with noise, and thumbs phrases of the papers just read, some of them wrongly.
"""

import tomllib
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from limeade_core.seeds import generator

LAST_DAY = pd.Timestamp("2026-06-30")
BORROWING = 0.4  # the share of papers that take their methods from a neighbouring area
WRONG_THUMBS = 0.15


def generate(
    wording: Path, *, papers: int = 1500, feeds: int = 40, seed: int = 0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The papers and the timed log, in the formats that `Library.import_files` reads."""
    words = tomllib.loads(wording.read_text("utf-8"))
    themes = pd.DataFrame(
        [area | theme | {"area": name} for name, area in words["areas"].items() for theme in area["themes"]]
    )
    rng = generator("sample", seed)
    by_title: dict[str, dict[str, Any]] = {}
    while len(by_title) < papers:
        paper = _paper(words, themes, rng)
        by_title.setdefault(paper["title"].casefold(), paper)
    collection = pd.DataFrame(list(by_title.values()))
    collection.insert(0, "paper_id", [f"sample-{number:04}" for number in range(papers)])
    interests = rng.permutation(themes.explode("tasks").tasks.reset_index().to_numpy())[:feeds]
    log = pd.concat([_reader(task, theme, themes, collection, rng) for theme, task in interests])
    return collection.drop(columns=["theme", "lender", "phrases"]), log.sort_values("time", ignore_index=True)


def _paper(words: dict[str, Any], themes: pd.DataFrame, rng: np.random.Generator) -> dict[str, Any]:
    own = lender = themes.iloc[rng.integers(len(themes))]
    if rng.random() < BORROWING:
        lender = themes.loc[rng.choice(themes.index[themes.area.isin(own.neighbours)])]
    task, other_task = rng.permutation(own.tasks)[:2]
    method = rng.choice(lender.methods)
    slots = {
        "task": task,
        "other_task": other_task,
        "method": method,
        "other_method": rng.choice([other for other in own.methods if other != method]),
        "obstacle": rng.choice(own.obstacles),
        "goal": rng.choice(own.goals),
        "data": rng.choice(own.data),
    }
    filling = slots | {name.title(): text[0].upper() + text[1:] for name, text in slots.items()}
    remark = rng.choice([own.remark, lender.remark])
    title, *sentences = (
        rng.choice(choices).format(**filling, remark=remark, percent=rng.integers(3, 30))
        for choices in [words["titles"], *words["abstract"]]
    )
    text = " ".join([title, *sentences]).casefold()
    return {
        "title": title,
        "abstract": " ".join(sentences),
        "published": (LAST_DAY - pd.Timedelta(days=rng.integers(90, 820))).date(),
        "categories": list(dict.fromkeys([own.category, lender.category])),
        "theme": own.name,
        "lender": lender.name,
        "phrases": [
            phrase.partition(" (")[0].removeprefix("the ")
            for phrase in slots.values()
            if phrase.casefold() in text
        ],
    }


def _reader(
    name: str, theme: int, themes: pd.DataFrame, papers: pd.DataFrame, rng: np.random.Generator
) -> pd.DataFrame:
    own = themes.loc[theme]
    near = themes.area.isin([own.area, *own.neighbours]).to_numpy()
    taste = near * rng.uniform(0, 0.5, len(themes))
    taste[rng.choice(np.flatnonzero(near))] = 0.8  # a side interest
    taste[theme] = 1
    appeal = 0.7 * taste[papers.theme] + 0.3 * taste[papers.lender]
    # Readers mostly come across papers near their interests.
    exposure = np.exp(4 * appeal)
    read = rng.choice(len(papers), rng.integers(15, 70), replace=False, p=exposure / exposure.sum())
    labels = np.where(appeal[read] + rng.normal(0, rng.uniform(0.1, 0.35), len(read)) > 0.6, 1, -1)
    thumbed = rng.permutation(len(read))[: rng.integers(0, 21) if rng.random() < 0.9 else 0]

    rows = []
    time = LAST_DAY - pd.Timedelta(minutes=rng.integers(30 * 1440, 90 * 1440))
    for step, (paper, label) in enumerate(zip(papers.iloc[read].itertuples(), labels, strict=True)):
        time += pd.Timedelta(
            seconds=rng.integers(20, 90) if rng.random() < 0.9 else rng.integers(3600, 172800)
        )
        rows.append((name, paper.paper_id, None, label, time))
        if step in thumbed:
            thumb = -label if rng.random() < WRONG_THUMBS else label
            rows.append((name, None, rng.choice(paper.phrases), thumb, time + pd.Timedelta(seconds=5)))
    return pd.DataFrame(rows, columns=["feed_id", "paper_id", "term", "label", "time"])
