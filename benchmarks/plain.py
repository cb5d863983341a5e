"""The baselines: the paper's method as one would first write it in scikit-learn."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.metrics import ndcg_score
from sklearn.svm import LinearSVC

rng = np.random.default_rng(0)


def vectorize(texts: list[str]) -> sparse.csr_matrix:
    return TfidfVectorizer(ngram_range=(1, 2), stop_words="english", max_features=20_000).fit_transform(texts)


def pseudo_instance(embeddings: np.ndarray, by_term: sparse.csc_matrix, column: int) -> np.ndarray:
    holders = by_term[:, column]
    return embeddings[holders.indices[np.argsort(-holders.data)[:100]]].mean(axis=0)


def fit(
    embeddings: np.ndarray, ratings: dict[int, int], advice: Sequence[tuple[np.ndarray, int]]
) -> LinearSVC:
    negatives = embeddings[rng.integers(len(embeddings), size=100)]
    X = np.vstack([embeddings[list(ratings)], negatives, *(x for x, _ in advice)])
    y = [*ratings.values(), *[-1] * 100, *(label for _, label in advice)]
    return LinearSVC(C=0.01, class_weight="balanced").fit(X, y)


def top_terms(tfidf: sparse.csr_matrix, weights: np.ndarray, rows: np.ndarray) -> list[np.ndarray]:
    papers = (tfidf[row] for row in rows)
    return [paper.indices[np.argsort(-paper.data * weights[paper.indices])[:4]] for paper in papers]


def page(svm: LinearSVC, embeddings: np.ndarray, tfidf: sparse.csr_matrix) -> list[np.ndarray]:
    """Score the corpus, refit the surrogate on it, and explain the top eight."""
    scores = svm.decision_function(embeddings)
    return top_terms(tfidf, Ridge().fit(tfidf, scores).coef_, np.argsort(-scores)[:8])


def sanity_page(tfidf: sparse.csr_matrix, likes: list[int]) -> list[np.ndarray]:
    """As arxiv-sanity-lite answers a request: the likes against all other papers."""
    y = np.isin(np.arange(tfidf.shape[0]), likes)
    svm = LinearSVC(C=0.01, class_weight="balanced").fit(tfidf, y)
    return top_terms(tfidf, svm.coef_[0], np.argsort(-svm.decision_function(tfidf))[:8])


def ndcg(svm: LinearSVC, embeddings: np.ndarray, liked: np.ndarray) -> float:
    return ndcg_score([liked], [svm.decision_function(embeddings)])
