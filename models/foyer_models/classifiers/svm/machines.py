"""One LIBSVM machine for each class against all the others, on the paper's kernel."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import sklearn
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.svm import SVC

from foyer.core.inference import usable_cores

WHOLE_KERNEL_EXAMPLES = 2000  # up to here every machine sees every example; the kernel's size is the square of it
NEAREST_RIVALS = 1000  # past that, a machine sees its own class and this many of the most similar other examples
BLOCK_ROWS = 256  # texts scored at a time, which bounds memory

Labels = NDArray[np.intp]
Matrix = NDArray[np.float64]


def class_idf(counts: sparse.csr_array, labels: Labels, class_count: int) -> Matrix:
    """Equation 3. A word that no example has weighs nothing, as it is not in their dictionary."""
    membership = sparse.csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))), (class_count, len(labels)))
    classes_with_word = (membership @ counts > 0).sum(axis=0)
    weights: Matrix = np.log(class_count / np.where(classes_with_word, classes_with_word, class_count))
    return weights


def unit_vectors(counts: sparse.csr_array, idf: Matrix) -> sparse.csr_array:
    """Appends a 1 to the weighted counts and scales them to length 1.

    The normalised kernel of equations 5 and 6 is then the dot product of two of these, to the power d.
    """
    weighted = counts @ sparse.diags_array(idf)
    return normalize(sparse.hstack([weighted, sparse.csr_array(np.ones((counts.shape[0], 1)))], format="csr"))


def kernel(left: sparse.csr_array, right: sparse.csr_array, degree: int) -> Matrix:
    cosines: Matrix = (left @ right.T).toarray()
    powered = cosines.copy()
    for _ in range(degree - 1):  # several times faster than pow()
        powered *= cosines
    return powered


class Machines:
    """The trained machines, which share one list of support vectors."""

    def __init__(
        self,
        counts: sparse.csr_array,
        labels: Labels,
        class_count: int,
        degree: int,
        cost: float,
        rivals: int | None = None,
    ) -> None:
        """`rivals` caps the examples of other classes that each machine sees, for a quicker and rougher fit."""
        self.degree = degree
        self.idf = class_idf(counts, labels, class_count)
        vectors = unit_vectors(counts, self.idf)
        if rivals is None:
            rivals = len(labels) if len(labels) <= WHOLE_KERNEL_EXAMPLES else NEAREST_RIVALS
        whole = kernel(vectors, vectors, degree) if len(labels) <= WHOLE_KERNEL_EXAMPLES else None

        def fit(label: int) -> tuple[Labels, Matrix, float]:
            own = labels == label
            if own.all() or not own.any():  # nothing to separate
                return np.zeros(0, np.intp), np.zeros(0), 1.0 if own.any() else -1.0
            if whole is not None and rivals >= np.count_nonzero(~own):
                rows, gram = np.arange(len(labels)), whole
            else:
                rows = _with_nearest_rivals(vectors, own, rivals)
                gram = kernel(vectors[rows], vectors[rows], degree) if whole is None else whole[np.ix_(rows, rows)]
            shares = {1: 1 - own.mean(), 0: own.mean()}  # equations 8 and 9
            with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
                machine = SVC(kernel="precomputed", C=cost, class_weight=shares).fit(gram, own[rows].astype(int))
            return rows[machine.support_], machine.dual_coef_[0], machine.intercept_[0]

        with ThreadPoolExecutor(usable_cores()) as pool:
            supports, duals, intercepts = zip(*pool.map(fit, range(class_count)), strict=True)
        shared, columns = np.unique(np.concatenate(supports), return_inverse=True)
        starts = np.cumsum([0, *map(len, supports)])
        self.support_vectors = vectors[shared]
        self.duals = sparse.csr_array((np.concatenate(duals), columns, starts), (class_count, len(shared)))
        self.intercepts: Matrix = np.array(intercepts)

    def decisions(self, counts: sparse.csr_array) -> Matrix:
        """A row for each text and a column for each class; the margins lie at 1 and -1."""
        vectors = unit_vectors(counts, self.idf)
        blocks = (vectors[start : start + BLOCK_ROWS] for start in range(0, vectors.shape[0], BLOCK_ROWS))
        sums: Matrix = np.vstack(
            [(self.duals @ kernel(self.support_vectors, block, self.degree)).T for block in blocks]
        )
        return sums + self.intercepts


def _with_nearest_rivals(vectors: sparse.csr_array, own: NDArray[np.bool_], rivals: int) -> Labels:
    """The rows of a class, and of the other examples that lie nearest to one of its own: those decide the margin."""
    own_rows, other_rows = np.flatnonzero(own), np.flatnonzero(~own)
    closeness = (vectors @ vectors[_thinned(own_rows, BLOCK_ROWS)].T.toarray()).max(axis=1)[other_rows]
    nearest = other_rows[np.argsort(-closeness, kind="stable")[:rivals]]
    return np.concatenate([_thinned(own_rows, WHOLE_KERNEL_EXAMPLES), nearest])


def _thinned(rows: Labels, most: int) -> Labels:
    return rows[:: math.ceil(len(rows) / most)]
