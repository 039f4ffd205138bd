"""Sounds made from random numbers: held vowels, which are speech, and tones and noise, which are
not."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from scipy import fft, signal

from audio import RATE, Floats, Phone, Recording

# Of a speaker between a man's size and a woman's.
FORMANTS_HERTZ = {
    "a": (780, 1300, 2600, 3700),
    "e": (500, 2000, 2700, 3700),
    "i": (300, 2400, 3100, 3800),
    "o": (500, 880, 2600, 3600),
    "u": (330, 820, 2400, 3600),
}


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def held_vowel(rng: Generator, name: str, pitch_hertz: float) -> Floats:
    count = int(rng.uniform(0.15, 1.6) * RATE)
    glide = np.linspace(1, 1 + rng.uniform(-0.1, 0.1) * rng.integers(2), count)
    samples = np.diff(np.cumsum(pitch_hertz * glide / RATE) % 1, prepend=0)
    samples = signal.lfilter([1], [1, -rng.uniform(0, 0.95)], samples)
    for hertz in FORMANTS_HERTZ[name][: rng.integers(2, 5)]:
        radius = np.exp(-np.pi * rng.uniform(60, 140) / RATE)
        angle = 2 * np.pi * hertz * rng.uniform(0.93, 1.07) / RATE
        samples = signal.lfilter([1], [1, -2 * radius * np.cos(angle), radius**2], samples)
    samples *= signal.windows.tukey(count, rng.uniform(0, 0.2))
    return np.asarray(0.3 * samples / np.abs(samples).max(), np.float32)


def held_vowels() -> Iterator[Recording]:
    rng = np.random.default_rng(0)
    while True:
        name = str(rng.choice(list("aaeiou")))
        samples = held_vowel(rng, name, log_uniform(rng, 90, 240))
        yield Recording(samples, phones=(Phone(name, 0, len(samples) / RATE),))


def note(rng: Generator, count: int, hertz: float, partials: Floats) -> Floats:
    """Steady, or sliding, or with vibrato."""
    seconds = np.arange(count, dtype=np.float32) / RATE
    slide, vibrato = rng.normal(0, (0.3, 0.02)) * (rng.random(2) < 0.15)
    pitch = hertz * np.exp(np.clip(slide * seconds, -1, 1) + vibrato * np.sin(35 * seconds))
    period = fft.irfft(partials[: 1 + int(RATE / 2 / pitch.max())], 4096)
    return np.asarray(period[(np.cumsum(pitch / RATE) * 4096).astype(int) % 4096], np.float32)


def tones(rng: Generator, count: int) -> Floats:
    """Beeps, hums, chords or a tune, in sines or a richer timbre."""
    samples = np.zeros(count, np.float32)
    harmonics = np.arange(rng.choice([2, 2, 4, 8, 100]))
    partials = (harmonics > 0) / np.maximum(harmonics, 1) ** rng.uniform(0.8, 2.5)
    partials[2::2] *= rng.choice([0, 1, 1])
    base_hertz = log_uniform(rng, 50, 3000 if len(harmonics) < 5 else 900)
    length = min(int(log_uniform(rng, 0.08, 8) * RATE), count)
    gap = int(length * rng.choice([0, rng.random()]))
    envelope = np.exp(-np.linspace(0, rng.choice([0, rng.uniform(0, 6)]), length))
    envelope *= signal.windows.tukey(length, rng.choice([0, rng.uniform(0, 0.3)]))
    for _ in range(rng.choice([1, 1, 2, 3])):
        for start in range(0, count, length + gap):
            hertz = base_hertz * 2 ** (rng.integers(13) / 12)
            played = note(rng, length, hertz, partials.astype(np.float32)) * envelope
            samples[start : start + length] += played[: count - start]
    return samples


def noise(rng: Generator, count: int) -> Floats:
    """From hiss to rumble, at times with mains hum."""
    white = rng.random(count, np.float32) - 0.5
    samples = signal.lfilter([1], [1, log_uniform(rng, 0.01, 1.3) - 1], white)
    if rng.random() < 0.15:
        hum = note(rng, count, rng.choice([50, 60]), rng.random(8, np.float32) ** 3)
        samples += hum * samples.std() / hum.std() * log_uniform(rng, 0.3, 30)
    return np.asarray(samples, np.float32)
