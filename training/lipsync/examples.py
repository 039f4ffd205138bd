"""Training examples: a few seconds of sound, changed at random, with the poses to be learnt."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.random import Generator
from scipy import fft, signal

import product
import synthetic
from audio import RATE, Floats, Phone, Recording
from synthetic import log_uniform

HOPS = 600
DELAY_HOPS = product.constant("RNN_HOPS_AHEAD") - 1

# The fraction of the examples that each thing is done to.
WITHOUT_SPEECH, OVER_MUSIC, IN_NOISE, IN_ROOM, BY_TELEPHONE = 0.13, 0.06, 0.7, 0.3, 0.15

# Responses and noises are slow to make, so each is used many times.
RESPONSE_COUNT, NOISE_COUNT, NOISE_SECONDS = 2000, 200, 16
MICROPHONE_DELAY = 32  # samples


@dataclass
class Corpus:
    speech: list[list[Recording]]  # for each source
    shares: list[float]  # they add up to 1
    music: list[Floats]


def normalized(samples: Floats) -> Floats:
    return samples / np.float32(np.sqrt(np.mean(samples**2)) + 1e-9)


def decibels(rng: Generator, low: float, high: float) -> float:
    return float(10 ** (rng.uniform(low, high) / 20))


def speech(rng: Generator, corpus: Corpus, count: int) -> tuple[Floats, list[Phone]]:
    """Recordings of one source, with pauses between them."""
    source = corpus.speech[rng.choice(len(corpus.speech), p=corpus.shares)]
    samples = np.zeros(count, np.float32)
    phones: list[Phone] = []
    start = int(rng.choice([0, rng.uniform(0, 0.3), rng.exponential(0.6)]) * RATE)
    while start < count:
        recording = source[rng.integers(len(source))]
        # A long recording is entered at any phone, or its end would never be heard.
        latest = recording.phones[-1].end - 0.6 * count / RATE
        first = rng.integers(max(sum(phone.start < latest for phone in recording.phones), 1))
        skipped = recording.phones[first].start if first else 0
        part = normalized(recording.samples[int(skipped * RATE) :])[: count - start]
        samples[start : start + len(part)] = part * decibels(rng, -3, 3)
        shift = start / RATE - skipped
        phones.append(Phone("sil", 0, recording.phones[first].start + shift))
        phones += [Phone(name, a + shift, b + shift) for name, a, b in recording.phones[first:]]
        start += len(part) + int(log_uniform(rng, 0.03, 0.7 if rng.random() < 0.9 else 4) * RATE)
    return samples, phones


def music(rng: Generator, corpus: Corpus, count: int) -> Floats:
    piece = corpus.music[rng.integers(len(corpus.music))]
    return normalized(np.resize(piece[rng.integers(len(piece) // 2) :][:count], count))


def not_speech(rng: Generator, corpus: Corpus, count: int) -> Floats:
    kind = rng.random()
    if kind < 0.55:
        samples = music(rng, corpus, count)
    else:
        samples = normalized((synthetic.tones if kind < 0.92 else synthetic.noise)(rng, count))
    samples[: int(rng.choice([0, rng.uniform(0, 1.5)]) * RATE)] = 0
    return samples


def room(rng: Generator) -> Floats:
    """An impulse response: the direct sound, and a tail that falls by 60 dB."""
    count = int(log_uniform(rng, 0.1, 0.6) * RATE)
    tail = rng.standard_normal(count) * np.logspace(0, -3, count)
    tail[: rng.integers(20, 200)] = 0
    tail *= decibels(rng, -22, -4) / np.linalg.norm(tail)
    tail[0] = 1
    return tail.astype(np.float32)


def microphone(rng: Generator) -> Floats:
    """An impulse response: an uneven gain, with less bass or less treble at times."""
    hertz = fft.rfftfreq(256, 1 / RATE)
    knots = np.linspace(0, 1, 9)
    gains = rng.normal(0, 3, len(knots)) + rng.normal(0, 7) * knots
    spectrum = 10 ** (np.interp(np.sqrt(hertz / hertz[-1]), knots, gains) / 20)
    if rng.random() < 0.2:
        spectrum /= 1 + (hertz / rng.uniform(3400, 7500)) ** 24
    window = signal.windows.hann(2 * MICROPHONE_DELAY + 1)
    impulse = np.roll(fft.irfft(spectrum), MICROPHONE_DELAY)[: len(window)] * window
    bass_cut = signal.butter(2, log_uniform(rng, 20, 300), "highpass", fs=RATE)
    return np.asarray(signal.lfilter(*bass_cut, np.pad(impulse, (0, 600))), np.float32)


@cache
def response(seed: int) -> Floats:
    rng = np.random.default_rng(seed)
    impulse = microphone(rng)
    return signal.fftconvolve(impulse, room(rng)) if rng.random() < IN_ROOM else impulse


@cache
def noise(seed: int) -> Floats:
    return normalized(synthetic.noise(np.random.default_rng(seed), NOISE_SECONDS * RATE))


def recorded(rng: Generator, samples: Floats) -> Floats:
    count = len(samples)
    filtered = signal.oaconvolve(samples, response(int(rng.integers(RESPONSE_COUNT))))
    samples = normalized(filtered[MICROPHONE_DELAY : MICROPHONE_DELAY + count])
    if rng.random() < IN_NOISE:
        start = rng.integers(NOISE_SECONDS * RATE - count)
        added = noise(int(rng.integers(NOISE_COUNT)))[start : start + count]
        samples += added * decibels(rng, -55, -14)
    return samples * np.float32(decibels(rng, -48, -17))


def levels_at(rng: Generator, samples: Floats, speed: float) -> Floats:
    """Playing it faster gives a smaller speaker with a higher voice."""
    if rng.random() < BY_TELEPHONE:
        rate = max(int(RATE * speed / 2), 8000)
        low = signal.resample_poly(samples, 20, round(20 * RATE * speed / rate))
        return product.levels(low, rate)
    return product.levels(samples, int(RATE * speed))


def example(rng: Generator, corpus: Corpus) -> tuple[Floats, Floats]:
    """The features for each hop, and the pose that the network should give at that hop."""
    speed = 1 + int(rng.triangular(-8, 0, 8)) / 40
    tempo = float(rng.choice([1, log_uniform(rng, 0.85, 1.35)]))
    count = int((HOPS * tempo + 3) * speed * RATE / product.HOPS_PER_SECOND)
    phones: list[Phone] = []
    if rng.random() < WITHOUT_SPEECH:
        samples = not_speech(rng, corpus, count)
    else:
        samples, phones = speech(rng, corpus, count)
        if rng.random() < OVER_MUSIC:
            samples += music(rng, corpus, count) * decibels(rng, -30, -12)
    levels = levels_at(rng, recorded(rng, samples), speed)
    levels = levels[np.rint(np.arange(HOPS) * tempo).astype(int)]
    delay = DELAY_HOPS / product.HOPS_PER_SECOND
    phones = [Phone(name, 0, delay + end / speed / tempo) for name, _, end in phones]
    poses = product.timed([Phone("sil", 0, delay), *phones, Phone("sil", 0, 1e3)], HOPS)
    rest = product.VISEMES + product.constant("VISEME_REST")
    poses[:, product.ACTIVE] -= poses[:, rest]
    poses[:, rest] = 0
    return product.features(levels), poses.clip(0, 1)
