"""Synthesized voices. Their licences are in docs/lipsync.md."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from piper.phonemize_espeak import EspeakPhonemizer
from scipy.signal import resample_poly

from audio import RATE, Recording, decode

KOKORO = "onnx-community/Kokoro-82M-v1.0-ONNX"
KOKORO_RATE = 24000
KOKORO_STYLE_SIZE = 256

# Kokoro writes these pairs of IPA letters as one.
KOKORO_LETTERS = {"aɪ": "I", "aʊ": "W", "eɪ": "A", "oʊ": "O", "ɔɪ": "Y", "dʒ": "ʤ", "tʃ": "ʧ"}

PHONEMIZER = EspeakPhonemizer()  # a second one would corrupt espeak-ng's tables


def load_model(repository: str, path: str) -> onnxruntime.InferenceSession:
    onnxruntime.set_seed(0)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(hf_hub_download(repository, path), options)


def load_json(repository: str, path: str) -> dict[str, Any]:
    return dict(json.loads(Path(hf_hub_download(repository, path)).read_text()))


def ipa_of(text: str, language: str) -> str:
    return " ".join("".join(each) for each in PHONEMIZER.phonemize(language, text))


def piper(name: str, sentences: list[str]) -> Iterator[Recording]:
    path = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    model = load_model("rhasspy/piper-voices", path)
    config = load_json("rhasspy/piper-voices", f"{path}.json")
    ids = config["phoneme_id_map"]
    rng = np.random.default_rng(0)
    for text in sentences:
        letters = ["^", *(letter for letter in ipa_of(text, "en-us") if letter in ids)]
        tokens = [each for letter in letters for each in ids[letter] + ids["_"]] + ids["$"]
        noise, length, length_noise = 0.667, rng.uniform(0.85, 1.1), 0.8
        inputs = {
            "input": np.array([tokens]),
            "input_lengths": np.array([len(tokens)]),
            "scales": np.array([noise, length, length_noise], np.float32),
        }
        samples = model.run(None, inputs)[0].ravel()
        yield Recording(resample_poly(samples, RATE, config["audio"]["sample_rate"]), text)


def kokoro(voices: Path, sentences: list[str]) -> Iterator[Recording]:
    """The American and British voices in the folder `voices` take turns."""
    model = load_model(KOKORO, "onnx/model.onnx")
    ids = load_json(KOKORO, "tokenizer.json")["model"]["vocab"]
    files = sorted(voices.glob("[ab][fm]_*.bin"))
    rng = np.random.default_rng(0)
    for index, text in enumerate(sentences):
        ipa = ipa_of(text, "en-us").replace("ː", "").replace("ɚ", "əɹ")
        for pair, letter in KOKORO_LETTERS.items():
            ipa = ipa.replace(pair, letter)
        tokens = [ids[letter] for letter in ipa if letter in ids]
        styles = np.fromfile(files[index % len(files)], np.float32)
        inputs = {
            "input_ids": np.array([[0, *tokens, 0]]),
            "style": styles.reshape(-1, 1, KOKORO_STYLE_SIZE)[len(tokens)],
            "speed": np.array([rng.uniform(0.95, 1.2)], np.float32),
        }
        samples = model.run(None, inputs)[0].ravel()
        yield Recording(resample_poly(samples, RATE, KOKORO_RATE), text)


def flite(sentences: list[str]) -> Iterator[Recording]:
    """Its voice rms is left for the tests."""
    for index, text in enumerate(sentences):
        voice = ("slt", "awb", "kal16")[index % 3]
        with tempfile.NamedTemporaryFile(suffix=".wav") as file:
            subprocess.run(["flite", "-voice", voice, "-t", text, "-o", file.name], check=True)
            yield Recording(decode(Path(file.name)), text)
