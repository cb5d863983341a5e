"""Every hot path against its baseline, in one run, on arxiv and acl together and on a tenth of them."""

import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from benchmarks import plain, stores
from benchmarks.category_feeds import category_feeds, paired_trials
from limeade_app.cli.base import print_frame, say
from limeade_core import FeedSettings, Library
from limeade_core.seeds import generator
from limeade_core.snapshot import Snapshot
from limeade_core.store.events import Event
from limeade_core.text import encoders, tfidf
from limeade_core.text.index import Index, texts
from limeade_core.text.recommender import Recommender, Taught
from limeade_core.text.vocabulary import Vocabulary
from simulations import draws
from simulations.replay import evaluate
from simulations.sweep import SweepSettings, sweep

Row = tuple[str, str, float, float]
"""The path, its baseline, our figure and the baseline's."""


def seconds(work: Callable[[], Any], repeats: int = 1) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def _terms(file: Path, ours: bool) -> tuple[float, float]:
    """Seconds, and the megabytes that it adds to a process that holds the texts."""
    papers = pq.read_table(file, schema=pa.schema({"title": pa.string(), "abstract": pa.string()}))
    listed = [] if ours else texts(papers).to_pylist()
    before, start = psutil.Process().memory_info().rss, time.perf_counter()
    if ours:
        counts = Vocabulary.learn(papers["title"], papers["abstract"]).count(texts(papers))
        matrix = tfidf.weigh(counts, tfidf.inverse_frequency(np.bincount(counts.indices), len(papers)))[0]
    else:
        matrix = plain.vectorize(listed)
    took = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    if not ours:
        sparse.save_npz(file.with_suffix(".npz"), matrix, compressed=False)
    return took, (peak - before) / 2**20


def vocabulary(papers: pd.DataFrame, file: Path) -> Iterator[Row]:
    papers[["title", "abstract"]].fillna("").to_parquet(file)
    with ProcessPoolExecutor(1, get_context("forkserver"), max_tasks_per_child=1) as pool:
        ours, theirs = pool.map(_terms, [file] * 2, [True, False])
    yield "vocabulary and TF-IDF", "TfidfVectorizer", ours[0], theirs[0]
    yield "its memory, MB", "TfidfVectorizer", ours[1], theirs[1]


def indexing(library: Library, papers: pd.DataFrame) -> Iterator[Row]:
    first = len(papers) * 100 // 101
    stores.add(library, papers[:first], "lsa", index=False)
    whole = seconds(library.update_index)
    stores.add(library, papers[first:], None, index=False)
    yield "index 1% more papers", "a full index", seconds(library.update_index), whole


def advising(library: Library, matrix: sparse.csr_matrix) -> Iterator[Row]:
    """Ten ratings and three thumbs, and then a thumb on a term that is new each time."""
    index, feed = library.index, library.feed("timed")
    pool, taught = index.pool, next(category_feeds(index, held_out=True)).taught
    ratings = dict(sorted(taught.ratings.items())[:10])
    for row, label in ratings.items():
        feed.rate(index.paper_ids[row], label)
    for term, label, _ in taught.advice[:3]:
        feed.advise(term, label)
    log, terms = feed.now.log, map(str, index.vocabulary.terms[index.vocabulary.is_topic][20:])

    def page() -> None:
        now = Snapshot(index, [*log, Event("advice", term=next(terms), label=1)])
        now.explain(now.rows())

    def stored_page() -> None:
        feed.advise(next(terms), 1)
        feed.page()

    embeddings, by_term = np.array(pool.embeddings), matrix.tocsc()
    advice = [(plain.pseudo_instance(embeddings, by_term, column), 1) for column in range(1_000, 1_004)]
    ours, stored = seconds(page, 31), seconds(stored_page, 7)
    refit = seconds(lambda: plain.page(plain.fit(embeddings, ratings, advice), embeddings, matrix), 3)
    likes = [row for row, label in taught.ratings.items() if label > 0][:5]
    one_pass = seconds(lambda: pool.embeddings @ pool.mean_embedding + pool.roots @ pool.mean_root, 31)
    yield "advice to page", "SVM and ridge refit", ours, refit
    yield (
        "advice to page",
        "arxiv-sanity-lite's SVM",
        ours,
        seconds(lambda: plain.sanity_page(matrix, likes), 3),
    )
    yield "advice to page", "one pass over the matrices", ours, one_pass
    yield "advice to page, with the durable write", "SVM and ridge refit", stored, refit


def replaying(index: Index) -> Iterator[Row]:
    """Seconds a trial: one fit and one NDCG. The baseline is given its pseudo-instances ready made."""
    embeddings, feeds = np.array(index.pool.embeddings), []
    for feed, _ in zip(category_feeds(index, held_out=True), range(6), strict=False):
        judged, advice = draws.Judged.of(index, feed.taught), feed.taught.advice
        pseudo = [
            (embeddings[index.holders(term).rows[:100]].mean(axis=0), label) for term, label, _ in advice
        ]
        feeds.append((judged, list(paired_trials(judged, feed.taught, feed.category)), pseudo))

    def ours(ranker: str) -> float:
        recommender = Recommender(index, FeedSettings(ranker=ranker))
        return seconds(lambda: [evaluate(recommender, judged, groups) for judged, groups, _ in feeds], 3)

    def loop() -> None:
        for judged, groups, pseudo in feeds:
            for arms, test in chain(*groups):
                for advice in ([], pseudo):
                    svm = plain.fit(embeddings, dict(arms["baseline"].ratings), advice)
                    plain.ndcg(svm, embeddings[judged.rows[test]], judged.liked[test])

    count, theirs = 2 * sum(len(trials) for _, groups, _ in feeds for trials in groups), seconds(loop, 3)
    for ranker in ("hybrid", "paper"):
        yield f"a replay trial, {ranker}", "LinearSVC and ndcg_score", ours(ranker) / count, theirs / count


def instant(library: Library) -> Iterator[Row]:
    def command(*words: str) -> float:
        return seconds(lambda: subprocess.run([sys.executable, *words], check=True, capture_output=True), 3)

    queries = iter(
        ["graph neural networks", "low-resource speech", "fairness", "robot grasping", "zebrafish"]
    )
    yield "search", "", seconds(lambda: library.search(next(queries)), 5), np.nan
    opening = f"from limeade_core import Library; Library.open({str(library.store.path)!r}).index"
    yield "start Python and open the library", "", command("-c", opening), np.nan
    yield "limeade --help", "", command("-m", "limeade_app", "--help"), np.nan


def embedding(papers: pd.DataFrame) -> Iterator[Row]:
    from sentence_transformers import SentenceTransformer

    some = (papers.title + ". " + papers.abstract).sample(256, random_state=0).tolist()
    ours, theirs = encoders.load(encoders.DEFAULT), SentenceTransformer(encoders.MINILM).encode
    yield (
        "embed 256 papers",
        "SentenceTransformer",
        seconds(lambda: ours(some)),
        seconds(lambda: theirs(some)),
    )


def sweeping(library: Library) -> Iterator[Row]:
    """The plain loop is timed on 50 steps, multiplied up, and credited with a perfect use of both cores."""
    index, results = library.index, []
    ours = seconds(lambda: results.append(sweep(library, SweepSettings())))
    embeddings, matrix = np.array(index.pool.embeddings), plain.vectorize(texts(index.papers).to_pylist())
    by_term = matrix.tocsc()
    judged = draws.Judged.of(index, Taught.of(next(iter(library.states().values())), index))
    ratings = judged.ratings(draws.sampled(judged, 9, 1, generator())[0])
    advice = [(plain.pseudo_instance(embeddings, by_term, column), 1) for column in range(1_000, 1_005)]

    def step() -> None:
        svm = plain.fit(embeddings, ratings, advice)
        plain.page(svm, embeddings, matrix)
        plain.ndcg(svm, embeddings[judged.rows], judged.liked)

    yield "the default sweep on reviews", "a plain loop", ours, seconds(step, 50) * len(results[0]) / 2


@click.command()
@stores.data_option
@stores.work_option
def main(data: Path, work: Path) -> None:
    corpus = stores.read_papers(data, "arxiv", "acl").sample(frac=1, random_state=0)
    rows = []

    def measure(papers: int, *paths: Iterator[Row]) -> None:
        for row in (row for path in paths for row in path):
            rows.append((papers, *row))
            say(f"{papers:,} papers: {row[0]}")

    for papers in (corpus[: len(corpus) // 10], corpus):
        with TemporaryDirectory() as folder:
            library = Library.open(Path(folder, "store"))
            measure(len(papers), vocabulary(papers, Path(folder, "texts.parquet")), indexing(library, papers))
            matrix = sparse.load_npz(Path(folder, "texts.npz"))[: len(library.index)]
            measure(len(papers), advising(library, matrix), replaying(library.index), instant(library))
    reviews = stores.reviews(data, work)
    measure(len(reviews.index), sweeping(reviews))
    measure(256, embedding(corpus))
    table = pd.DataFrame(rows, columns=["papers", "path", "against", "ours", "baseline"])
    table["ratio"] = (table.baseline / table.ours).round(2)
    print_frame(
        table.map(lambda cell: f"{cell:.4g}".replace("nan", "") if isinstance(cell, float) else cell), "table"
    )


if __name__ == "__main__":
    main()
