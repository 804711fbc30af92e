"""Dropout on a convolution's feature maps: a coin for each pixel, or one for each whole channel.

Neighbouring pixels say nearly the same, so coins for single pixels average out as soon as a later layer pools
them (Tompson et al. 2015). The maps here are a picture's edges, found by fixed filters; nothing is trained.
"""

import numpy as np

from .. import dropout
from ..arrays import Floats
from ..dropout import Dropout
from ..randomness import Purpose, Stream
from ..results import Finding, Result, about, percent

SIDE = 20
CHANNELS = 4
KEEP = 0.5
DRAWS = 500


class Masked(Result):
    masks: list[list[list[int]]] = about("One draw, by channel, row and column. 0 is dropped.")
    wobble: float = about(
        "The standard deviation of a channel's total over many draws, as a share of that total without masks."
    )


class Channels(Result):
    keep: float
    draws: int
    maps: list[list[list[float]]] = about("Before dropout, from 0 to 1.")
    by_pixel: Masked
    by_channel: Masked
    finding: Finding


def feature_maps() -> Floats:
    """A blurred ring, through edge filters that face four ways and a ReLU: (channels, rows, columns)."""
    line = np.linspace(-1, 1, SIDE)
    down, across = np.gradient(np.exp(-np.square((np.hypot(*np.meshgrid(line, line)) - 0.55) / 0.25)))
    facing = 2 * np.pi * np.arange(CHANNELS)[:, None, None] / CHANNELS
    maps: Floats = np.maximum(np.cos(facing) * across + np.sin(facing) * down, 0)
    return maps / float(maps.max())


def demonstrate(seed: int = 0) -> Channels:
    maps, layer = feature_maps(), Dropout(KEEP)

    def masked(side: int) -> Masked:
        """The only difference between the two kinds is the shape of the coins."""
        masks = layer.mask(Stream(seed, Purpose.MASKS, side).uniforms(DRAWS, CHANNELS, side, side))
        totals = dropout.forward(maps, layer.gate(masks)).sum(axis=(-2, -1)) / maps.sum(axis=(-2, -1))
        return Masked(
            masks=np.broadcast_to(masks[0], maps.shape).astype(int).tolist(), wobble=float(totals.std())
        )

    by_pixel, by_channel = masked(SIDE), masked(1)
    return Channels(
        keep=KEEP,
        draws=DRAWS,
        maps=maps.round(2).tolist(),
        by_pixel=by_pixel,
        by_channel=by_channel,
        finding=Finding(
            headline=f"A channel’s total varies by {percent(by_pixel.wobble, 0)} with a coin for each pixel,",
            detail=f"and by {percent(by_channel.wobble, 0)} with one for the whole channel "
            f"(standard deviation over {DRAWS} masks).",
        ),
    )
