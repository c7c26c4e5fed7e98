"""Least squares by QR: if X = QR with Q orthogonal and R triangular, then R β = Q'y.

X'X is never formed, since that would square the condition number and lose half of the digits.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from lmbyhand.reference.arrays import Matrix, Vector

# A column is aliased when the columns before it leave less than this share of its length unexplained.
TOLERANCE = 1e-7
# A longer table is first condensed, this many rows at a time, to keep the work in the processor's cache.
BLOCK = 2000
# With more columns than this, even a short table is quicker condensed.
WIDE = 100


@dataclass(frozen=True)
class Solution:
    kept: list[int]  # the k columns of X that are not aliased
    R: Matrix  # k × k
    effects: Vector  # the first k entries of Q'y: each squared is what its column adds to those before it
    beta: Vector
    residuals: Vector


def least_squares(X: Matrix, y: Vector, intercept: bool) -> Solution:
    """Minimise |y − Xβ|². `intercept` says that the first column of X is all ones."""
    n, p = X.shape
    if (n > BLOCK and p > 0) or n > p > WIDE:
        return condensed_least_squares(X, y, intercept)
    qr = QR(X)
    k = len(qr.kept)
    rotated = qr.rotate(y)
    effects = rotated[:k].copy()
    rotated[:k] = 0  # what is left of y is out of the reach of X
    return Solution(qr.kept, qr.R, effects, back_substitute(qr.R, effects), qr.rotate_back(rotated))


class QR:
    """Householder's method: one reflection for each column turns it to zeros below the diagonal."""

    def __init__(self, X: Matrix, tolerance: float = TOLERANCE) -> None:
        A = np.array(X, order="F")
        n, p = A.shape
        negligible = tolerance * column_lengths(A)
        self.kept: list[int] = []
        self.mirrors: list[Vector] = []
        for j in range(p):
            k = len(self.kept)
            unexplained = A[k:, j]
            if k == n or (length := column_lengths(unexplained)) <= negligible[j]:
                continue
            self.kept.append(j)
            if k < n - 1:
                length = np.copysign(length, unexplained[0] or 1)
                # Rows below the last non-zero are left as they are, which makes a triangle quick work.
                v = unexplained[: unexplained.nonzero()[0][-1] + 1] * (1 / length)
                v[0] += 1
                self.mirrors.append(v)
                reflect(A[k:, j + 1 :], v)
                A[k, j] = -length
        self.R: Matrix = np.triu(A[: len(self.kept), self.kept])

    def rotate(self, y: Vector) -> Vector:
        """Q'y."""
        y = y.copy()
        for k, v in enumerate(self.mirrors):
            reflect(y[k:, None], v)
        return y

    def rotate_back(self, y: Vector) -> Vector:
        """Qy."""
        y = y.copy()
        for k, v in reversed(list(enumerate(self.mirrors))):
            reflect(y[k:, None], v)
        return y


def reflect(A: Matrix, v: Vector) -> None:
    """A ← (I − 2vv'/v'v) A, for a v scaled so that v'v = 2 v[0]."""
    rows, column = A[: len(v)], v[:, None]
    rows -= column * (sum_in_order(column * rows) / v[0])


def column_lengths(A: Matrix) -> Vector:
    scale = np.ldexp(
        0.5, np.frexp(np.abs(A).max(axis=0))[1]
    )  # a power of two averts overflow and changes no digit
    return scale * np.sqrt(sum_in_order((A / scale) ** 2))


def sum_in_order(A: Matrix) -> Vector:
    """Column sums, added from the top as R adds them, so that even the rounding errors are R's."""
    return A.cumsum(axis=0)[-1]


def back_substitute(R: Matrix, z: Vector) -> Vector:
    """Solve R β = z from the last row up."""
    beta = z.copy()
    for j in reversed(range(len(beta))):
        beta[j] /= R[j, j]
        beta[:j] -= beta[j] * R[:j, j]
    return beta


def condensed_least_squares(X: Matrix, y: Vector, intercept: bool) -> Solution:
    """Rotations change no length, so the small triangle of [X y] poses the same problem as its n rows."""
    n, p = X.shape
    # The intercept absorbs any shift of the other columns, and centred columns lose fewer digits.
    centre = np.append(X.mean(axis=0), y.mean()) if intercept else np.zeros(p + 1)
    centre[0] = 0
    blocks = [slice(start, start + BLOCK) for start in range(0, n, BLOCK)]

    def centred(rows: slice) -> Matrix:
        block = np.empty((len(y[rows]), p + 1), order="F")
        np.subtract(X[rows], centre[:p], out=block[:, :p])
        block[:, p] = y[rows] - centre[p]
        return block

    triangle = np.zeros((p + 1, p + 1), order="F")
    for rows in blocks:
        triangle = lapack.dtpqrt(0, min(p + 1, 4), triangle, centred(rows), overwrite_b=True)[0]
    triangle[0] += triangle[0, 0] * centre  # undo the centring, which touched only the intercept's row

    qr = QR(triangle[:, :p])
    effects = qr.rotate(triangle[:, p])[: len(qr.kept)]
    beta = back_substitute(qr.R, effects)
    # y − Xβ from the centred columns, where the intercept's only work is to make the residuals sum to 0.
    weights = np.zeros(p + 1)
    weights[qr.kept], weights[p] = -beta, 1
    weights[0] *= not intercept
    residuals = np.concatenate([centred(rows) @ weights for rows in blocks])
    return Solution(qr.kept, qr.R, effects, beta, residuals - residuals.mean() * intercept)
