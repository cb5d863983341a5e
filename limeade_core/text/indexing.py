"""Building an index, and adding to one."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from filelock import FileLock
from scipy import sparse

from limeade_core.advice.pool import unit, whitening
from limeade_core.errors import LimeadeError
from limeade_core.progress import Progress
from limeade_core.seeds import digest
from limeade_core.store import Store
from limeade_core.store import papers as stored
from limeade_core.text import encoders, index_files, surrogate, tfidf
from limeade_core.text.index import About, Index, spread, texts
from limeade_core.text.vocabulary import Vocabulary

LAYOUT = 2  # raise it when a change to the code makes old indexes wrong
RECIPE = (
    f"{digest(LAYOUT, *(file.read_text('utf-8') for file in sorted(Path(__file__).parent.glob('*.txt')))):x}"
)
GROWTH = 1.25  # of the collection, beyond which a new generation starts
SMALL = 2_000  # papers, below which a new generation is too cheap to put off
LSA_DIMENSIONS = 256


def is_current(index: Index | None, revision: int) -> bool:
    return index is not None and (index.about.revision, index.about.recipe) == (revision, RECIPE)


def update(store: Store, *, encoder: str | None = None, relearn: bool = False, progress: Progress) -> Index:
    """The store's index, brought up to date. The encoder stays as it was unless one is given."""
    with FileLock(store.path / "index.lock"):
        _, revision = stored.facts(store)
        if not revision:
            raise LimeadeError(
                f"The store in {store.path} has no papers yet. Add some with `limeade import`."
            )
        encoder = encoder or store.get("encoder")
        old = index_files.load(store.path)
        if old and (relearn or old.about.recipe != RECIPE or encoder not in (None, old.about.encoder)):
            old = None
        if old and is_current(old, revision):
            return old

        def embedder(name: str) -> Callable[[pa.Table], np.ndarray]:
            if name == "vectors":
                return _own_vectors
            return lambda papers: encoders.embed(
                texts(papers).to_pylist(), name, store.path / "embeddings", progress
            )

        changed = stored.changed_since(store, old.about.revision if old else 0)
        if old and SMALL < len(old) <= len(old) + len(changed) <= GROWTH * old.about.learnt_from:
            index = _extend(old, changed, embedder(old.about.encoder))
        else:
            papers = stored.changed_since(store, 0) if old else changed
            encoder = encoder or (encoders.DEFAULT if papers["vector"].null_count else "vectors")
            about = About(encoder, store.get("generation", 0) + 1, len(papers), _revision(papers), RECIPE)
            index = _learn(about, papers, embedder(encoder), progress)
            store.set("encoder", encoder)
            store.set("generation", about.generation)
        return index_files.save(store.path, index)


def _learn(
    about: About, papers: pa.Table, embed: Callable[[pa.Table], np.ndarray], progress: Progress
) -> Index:
    embeddings = None if about.encoder == "lsa" else unit(embed(papers))
    progress("Indexing terms", 0, 3)
    vocabulary = Vocabulary.learn(papers["title"], papers["abstract"])
    if not len(vocabulary.terms):
        raise LimeadeError(
            "These papers have no words to index: their titles and abstracts hold only stop words."
        )
    progress("Indexing terms", 1, 3)
    counts = vocabulary.count(texts(papers))
    idf = tfidf.inverse_frequency(np.bincount(counts.indices, minlength=counts.shape[1]), len(papers))
    weights, lengths = tfidf.weigh(counts, idf)
    roots = tfidf.roots(weights)
    progress("Indexing terms", 2, 3)
    learnt = {name: getattr(vocabulary, name) for name in ("terms", "is_topic", "codes", "columns")} | {
        "idf": idf
    }
    many, few = spread(len(papers), 20_000), spread(len(papers), surrogate.SAMPLE)
    if embeddings is None:
        from sklearn.utils.extmath import randomized_svd

        learnt["projection"] = randomized_svd(roots[many], LSA_DIMENSIONS, n_iter=3, random_state=0)[
            2
        ].T.copy()
        embeddings = unit(roots @ learnt["projection"])
    learnt["mean_embedding"] = embeddings.mean(axis=0, dtype=float).astype(np.float32)
    learnt["mean_root"] = np.full(len(papers), 1 / len(papers), np.float32) @ roots
    learnt["whitening"] = whitening(embeddings[many] - learnt["mean_embedding"])
    learnt["surrogate"] = surrogate.ridge(weights[few], vocabulary.is_topic, embeddings[few])
    progress("Indexing terms", 3, 3)
    return Index(about, _shown(papers), learnt | _by_paper(weights, roots, lengths, embeddings))


def _extend(old: Index, changed: pa.Table, embed: Callable[[pa.Table], np.ndarray]) -> Index:
    weights, lengths = tfidf.weigh(old.vocabulary.count(texts(changed)), old.arrays["idf"])
    roots = tfidf.roots(weights)
    embeddings = unit(roots @ old.arrays["projection"] if old.about.encoder == "lsa" else embed(changed))
    if embeddings.shape[1] != old.pool.embeddings.shape[1]:
        raise LimeadeError("The new papers' vectors differ in length from the earlier papers'.")
    positions = changed["position"].to_numpy()
    # Each position's row among the old rows followed by the changed ones.
    rows = np.arange(max(len(old), positions.max() + 1))
    rows[positions] = len(old) + np.arange(len(changed))
    order = slice(None) if positions.min() >= len(old) else rows
    weights, roots = (
        sparse.vstack(pair, format="csr") for pair in ([old.tfidf, weights], [old.pool.roots, roots])
    )
    papers = pa.concat_tables([old.papers, _shown(changed)])
    if order is rows:
        papers, weights, roots = papers.take(rows), weights[rows], roots[rows]
    lengths = np.concatenate([old.arrays["lengths"], lengths])[order]
    embeddings = np.concatenate([old.pool.embeddings, embeddings])[order]
    about = replace(old.about, revision=_revision(changed))
    return Index(about, papers, old.arrays | _by_paper(weights, roots, lengths, embeddings))


def _by_paper(
    weights: sparse.csr_array, roots: sparse.csr_array, lengths: np.ndarray, embeddings: np.ndarray
) -> dict[str, np.ndarray]:
    return {
        "roots": roots.data,
        "lengths": lengths,
        "embeddings": embeddings.astype(np.float32, copy=False),
    } | {
        f"{name}_{part}": getattr(matrix, part)
        for name, matrix in (("tfidf", weights), ("postings", weights.tocsc()))
        for part in ("data", "indices", "indptr")
    }


def _shown(papers: pa.Table) -> pa.Table:
    return papers.drop_columns(["position", "vector", "revision"])


def _revision(papers: pa.Table) -> int:
    return pc.max(papers["revision"]).as_py()


def _own_vectors(papers: pa.Table) -> np.ndarray:
    vectors = papers["vector"]
    if vectors.null_count or len(pc.unique(pc.list_value_length(vectors))) > 1:
        raise LimeadeError(
            "The encoder `vectors` needs a vector of one length on every paper. "
            f"Import the missing ones, or run `limeade index --encoder {encoders.DEFAULT}`."
        )
    return pc.list_flatten(vectors).to_numpy().reshape(len(papers), -1)
