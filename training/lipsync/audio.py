"""Sound as the training holds it: mono floats from -1 to 1, at one rate."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from numpy.typing import NDArray

RATE = 16000

Floats = NDArray[np.float32]


class Phone(NamedTuple):
    name: str  # ARPABET or IPA, as a speech's `phonemes` take it
    start: float  # seconds
    end: float


@dataclass
class Recording:
    samples: Floats
    text: str | None = None  # None if it has to be recognized
    language: str = "en"  # espeak-ng's name for it
    phones: tuple[Phone, ...] = ()  # none until it is labelled


def decode(source: Path | bytes) -> Floats:
    """Reads any format that FFmpeg knows."""
    resampler = av.AudioResampler("flt", "mono", RATE)
    name = io.BytesIO(source) if isinstance(source, bytes) else str(source)
    with av.open(name, "r") as container:
        frames = [*container.decode(audio=0), None]
        parts = [part.to_ndarray()[0] for frame in frames for part in resampler.resample(frame)]
    return np.concatenate([np.zeros(0), *parts], dtype=np.float32)


def to_pcm(samples: Floats) -> NDArray[np.int16]:
    return np.clip(np.rint(samples * 32768), -32768, 32767).astype(np.int16)
