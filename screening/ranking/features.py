"""Records as vectors: their terms, weighted by TF-IDF, and the broad topics that those terms fall into."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from screening.ranking.terms import BITS, KINDS, WIDTH, Text, count_terms

Floats = NDArray[np.float32]

# What each adds to the likeness of two records. docs/ranking.md says how these were chosen.
SHARES = {"stems": 0.35, "pairs": 0.3, "title stems": 0.075, "title letters": 0.075}
TOPIC_SHARE = 0.2
TOPICS = 60

MOST_TERMS = 200_000
TOPIC_SAMPLE = 4000  # Records.
_AT_ONCE = 100


class Features:
    """Row n is the nth text. No decision goes into them, so everybody's ranking can use the same."""

    def __init__(self, texts: Iterable[Text]) -> None:
        rest, chunks, holders = iter(texts), [], np.zeros(WIDTH, np.int32)
        while batch := list(islice(rest, _AT_ONCE)):
            chunks.append(count_terms(batch))
            np.add.at(holders, chunks[-1].indices, np.int32(1))
        shared = np.flatnonzero(holders > 1)  # A term of one record says nothing of any other.
        self._columns = np.sort(shared[np.argsort(-holders[shared], kind="stable")[:MOST_TERMS]])
        size = sum(each.shape[0] for each in chunks)
        self._rarity = 1 + np.log((1 + size) / (1 + holders[self._columns]))
        del holders
        for at, chunk in enumerate(chunks):
            chunks[at] = self._weighted(chunk)
        self.terms = sparse.vstack(chunks, format="csr")
        chunks.clear()
        self.topics = _topics(self.terms)

    def likeness_to(self, text: str) -> Floats:
        likeness: Floats = self.terms @ self._weighted(count_terms([Text(text, "")])).toarray()[0]
        return likeness

    def _weighted(self, counts: sparse.csr_array) -> sparse.csr_array:
        """Each kind of term is scaled on its own, so that a long abstract does not drown its title."""
        terms = self._known(counts)
        weights = (1 + np.log(terms.data)) * self._rarity[terms.indices]
        kinds = self._columns[terms.indices] >> BITS
        groups = np.repeat(np.arange(terms.shape[0]), np.diff(terms.indptr)) * len(KINDS) + kinds
        shares = np.array([SHARES[kind] for kind in KINDS])
        weights *= np.sqrt(shares[kinds] / np.bincount(groups, weights**2)[groups])
        parts = weights.astype(np.float32), terms.indices.astype(np.int32), terms.indptr.astype(np.int32)
        return sparse.csr_array(parts, shape=terms.shape)

    def _known(self, counts: sparse.csr_array) -> sparse.csr_array:
        """`counts[:, self._columns]`, for which SciPy would make an array with a place for every hash."""
        places = np.searchsorted(self._columns, counts.indices)
        kept = np.flatnonzero(np.append(self._columns, -1)[places] == counts.indices)
        parts = counts.data[kept], places[kept], np.searchsorted(kept, counts.indptr)
        return sparse.csr_array(parts, shape=(counts.shape[0], len(self._columns)))


def _topics(terms: sparse.csr_array) -> Floats:
    """Latent semantic analysis, by which a vote also tells of records that say the same in other words.

    The leading directions are found by randomised subspace iteration (Halko, Martinsson and Tropp 2011), which takes
    a fraction of the time of an exact decomposition.
    """
    random = np.random.default_rng(0)
    sample = terms[np.sort(random.permutation(terms.shape[0])[:TOPIC_SAMPLE])]
    basis = random.standard_normal((sample.shape[0], TOPICS + 10), np.float32)
    for _ in range(4):
        basis = np.linalg.qr(_through_terms(sample, sample, basis))[0]
    values, vectors = np.linalg.eigh(basis.T @ _through_terms(sample, sample, basis))
    leading = np.flatnonzero(values > 1e-4)[-TOPICS:]
    topics: Floats = _through_terms(terms, sample, basis) @ (vectors[:, leading] / np.sqrt(values[leading]))
    topics *= TOPIC_SHARE**0.5 / np.linalg.norm(topics, axis=1, keepdims=True).clip(1e-6)
    return topics


def _through_terms(terms: sparse.csr_array, sample: sparse.csr_array, basis: Floats) -> Floats:
    """`terms @ sample.T @ basis`, a few columns at a time, since what lies between has a row for every term."""
    return np.hstack([terms @ (sample.T @ part) for part in np.array_split(basis, 5, axis=1)])
