"""The product's C code, through bridge.c. BRIDGE names the library."""

import ctypes
import os
from collections.abc import Sequence

import numpy as np

from audio import Floats, Phone, to_pcm

LIBRARY = ctypes.CDLL(os.environ["BRIDGE"])


def constant(name: str) -> int:
    return ctypes.c_int.in_dll(LIBRARY, f"bridge_{name}").value


HOPS_PER_SECOND = constant("HOPS_PER_SECOND")
JAW, PUCKER, FUNNEL, VISEMES, ACTIVE, SEALED, TUCKED = (
    constant(f"MOUTH_{name}")
    for name in ("JAW", "PUCKER", "FUNNEL", "VISEMES", "ACTIVE", "SEALED", "TUCKED")
)


def rows(function: str, width: str, hops: int, *arguments: object) -> Floats:
    result = np.empty((hops, constant(width)), np.float32)
    LIBRARY[f"bridge_{function}"](*arguments, result.ctypes, ctypes.c_size_t(hops))
    return result


def from_sound(function: str, width: str, samples: Floats, rate: int) -> Floats:
    hops = len(samples) * HOPS_PER_SECOND // rate
    return rows(function, width, hops, to_pcm(samples).ctypes, ctypes.c_size_t(len(samples)), rate)


def levels(samples: Floats, rate: int) -> Floats:
    return from_sound("levels", "BAND_COUNT", samples, rate)


def heard(samples: Floats, rate: int) -> Floats:
    """The poses from sound alone, by the weights that the library was built with."""
    return from_sound("heard", "ARTICULATOR_COUNT", samples, rate)


def features(bands: Floats) -> Floats:
    floats = np.ascontiguousarray(bands, np.float32)
    return rows("features", "FEATURE_COUNT", len(bands), floats.ctypes)


def timed(phones: Sequence[Phone], hops: int) -> Floats:
    """The poses from phones, each of which lasts from the end of the one before."""
    names = (ctypes.c_char_p * len(phones))(*(phone.name.encode() for phone in phones))
    ends = (ctypes.c_double * len(phones))(*(phone.end for phone in phones))
    return rows("timed", "ARTICULATOR_COUNT", hops, names, ends, ctypes.c_size_t(len(phones)))
