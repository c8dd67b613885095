"""Running sums of a chain's measurements, in bounded memory, and the errors of their means."""

from dataclasses import dataclass

import numpy as np

from sepset_core.arrays import Floats

BATCHES = 512
LEAST_BATCHES = 8


@dataclass
class Accumulator:
    """Several quantities, summed over consecutive batches of measurements. Batches merge in pairs when they run out.

    Sums are of differences from the first measurement, which keeps the digits of small fluctuations.
    """

    origin: Floats
    sums: Floats  # [quantity, batch]
    products: Floats  # [quantity, quantity], or empty if there are too many
    count: int = 0
    batch_size: int = 1

    @classmethod
    def empty(cls, quantities: int, batches: int = BATCHES, products: bool = True) -> "Accumulator":
        side = quantities if products else 0
        return cls(np.zeros(quantities), np.zeros((quantities, batches)), np.zeros((side, side)))

    def add(self, measurements: Floats) -> None:
        """Take an array with a row for each quantity."""
        if not self.count:
            self.origin = measurements[:, 0].copy()
        differences, total = measurements - self.origin[:, None], self.count + measurements.shape[1]
        while total > self.batch_size * self.sums.shape[1]:
            merged = self.sums[:, ::2] + self.sums[:, 1::2]
            self.sums, self.batch_size = np.hstack([merged, np.zeros_like(merged)]), 2 * self.batch_size
        first, filled = divmod(self.count, self.batch_size)
        cuts = np.arange(-filled, measurements.shape[1], self.batch_size).clip(0)
        self.sums[:, first : first + len(cuts)] += np.add.reduceat(differences, cuts, axis=1)
        if self.products.size:
            self.products += np.einsum("in,jn->ij", differences, differences)
        self.count = total

    @property
    def mean(self) -> Floats:
        return self.origin + self._mean_difference

    @property
    def covariance(self) -> Floats:
        """Of single measurements."""
        return self.products / self.count - np.outer(self._mean_difference, self._mean_difference)

    @property
    def batch_means(self) -> Floats:
        """Of the full batches, less the origin."""
        return self.sums[:, : self.count // self.batch_size] / self.batch_size

    def variance_of_mean(self, batch_means: Floats) -> Floats:
        """Take `batch_means`, or any linear combination of its rows."""
        return long_run_variance(batch_means) * self.batch_size / self.count

    @property
    def _mean_difference(self) -> Floats:
        totals: Floats = self.sums.sum(axis=1)
        return totals / self.count


def long_run_variance(series: Floats) -> Floats:
    """Return n times the variance of the mean of n correlated values, along the last axis; NaN if they are too few.

    That is the sum of the autocovariances at all lags. They are summed in pairs while those stay positive and fall
    (Geyer 1992, *Practical Markov Chain Monte Carlo*), and corrected for the mean being itself an estimate.
    """
    length = series.shape[-1]
    if length < LEAST_BATCHES:
        return np.full(series.shape[:-1], np.nan)
    centred = series - series.mean(axis=-1, keepdims=True)
    covariances = np.fft.irfft(np.abs(np.fft.rfft(centred, 2 * length)) ** 2)[..., : length // 4 * 2] / length
    pairs = np.minimum.accumulate(covariances[..., ::2] + covariances[..., 1::2], axis=-1).clip(0)
    lags = 4 * np.count_nonzero(pairs, axis=-1) - 1
    # Noise in a short series can cancel the sum altogether.
    total = np.maximum(2 * pairs.sum(axis=-1) - covariances[..., 0], covariances[..., 0] / 2)
    return np.asarray(total * (1 + lags / length))
