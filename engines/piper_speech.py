"""The Piper engine, whose arguments are .onnx files. docs/voices.md gives its protocol."""

from __future__ import annotations

import base64
import difflib
import functools
import json
import logging
import os
import re
import signal
import sys
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from piper import AudioChunk, PiperConfig, PiperVoice, SynthesisConfig
from piper.patch_voice_with_alignment import add_alignment_output

NOISE_LENGTH = 1_000_003  # a prime, so that no two channels get the same noise
MAX_THREADS = 4
VOLUME = 0.8
STRESS_MARKS = "ˈˌ"
PAUSE = "_"

# Piper gives a model a blank before each phoneme. The sound of a phoneme comes before its own
# place in that sequence: it begins this many places earlier.
LEAD_PLACES = 1.5


@dataclass
class Symbol:
    """A character that the model reads, or a phoneme or word of them. Times are in seconds."""

    text: str
    start: float
    end: float


def write(**line: Any) -> None:
    print(json.dumps(line), flush=True)


def timing_of(symbol: Symbol) -> dict[str, Any]:
    return {"value": symbol.text, "start": symbol.start, "end": symbol.end}


def fix_noise(model: Any) -> None:
    """Makes the model take its noise from a table, so that a text always gives the same sound."""
    table = np.random.default_rng(0).standard_normal(NOISE_LENGTH, dtype=np.float32)
    constants = {"table": table, "length": np.int64(NOISE_LENGTH)}
    constants |= {"zero": np.int64(0), "one": np.int64(1)}
    for name, value in constants.items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(value, f"noise/{name}"))
    make = onnx.helper.make_node
    for index, node in reversed(list(enumerate(model.graph.node))):
        if node.op_type == "RandomNormalLike":
            like, out = node.input[0], node.output[0]
            del model.graph.node[index]
            for step in reversed(
                [
                    make("Size", [like], [f"{out}/size"]),
                    make("Shape", [like], [f"{out}/shape"]),
                    make("Range", ["noise/zero", f"{out}/size", "noise/one"], [f"{out}/range"]),
                    make("Mod", [f"{out}/range", "noise/length"], [f"{out}/places"]),
                    make("Gather", ["noise/table", f"{out}/places"], [f"{out}/flat"]),
                    make("Reshape", [f"{out}/flat", f"{out}/shape"], [out]),
                ]
            ):
                model.graph.node.insert(index, step)


def open_session(path: Path) -> Any:
    model = onnx.load(path)
    if len(model.graph.output) == 1:
        add_alignment_output(model)
    fix_noise(model)
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3  # errors
    options.intra_op_num_threads = min(len(os.sched_getaffinity(0)), MAX_THREADS)
    # Threads that spin while they wait would take the cores from the daemon.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"]
    )


def is_sound(text: str) -> bool:
    return unicodedata.category(text[0]) in ("Ll", "Lu", "Lo")


def time_symbols(chunk: AudioChunk, known: dict[str, Any], offset: float) -> list[Symbol]:
    """Nothing, unless the model read a start, each symbol after a blank, a blank and an end."""
    texts = [text for text in chunk.phonemes if text in known]
    if chunk.phoneme_id_samples is None or len(chunk.phoneme_id_samples) != 2 * len(texts) + 3:
        return []
    edges = np.cumsum([0, *chunk.phoneme_id_samples]) / chunk.sample_rate + offset
    places = 2 + 2 * np.arange(len(texts) + 1) - LEAD_PLACES
    times = np.interp(places, np.arange(len(edges)), edges).round(4).tolist()
    return [Symbol(text, times[i], times[i + 1]) for i, text in enumerate(texts)]


def join_phonemes(symbols: list[Symbol]) -> list[Symbol]:
    """Gives the time of each space, stress mark and modifier to the sound that is heard in it."""
    phonemes: list[Symbol] = []
    for symbol in symbols:
        last = phonemes[-1] if phonemes else None
        is_pause = unicodedata.category(symbol.text[0]).startswith("P")
        if is_pause or is_sound(symbol.text):
            start = last.end if last else symbols[0].start
            phonemes.append(Symbol(PAUSE if is_pause else symbol.text, start, symbol.end))
        elif not last or symbol.text in STRESS_MARKS:
            continue
        elif last.text == PAUSE:
            last.end = symbol.end
        elif symbol.text == " ":
            last.end = round((symbol.start + symbol.end) / 2, 4)
        else:
            last.text += symbol.text
            last.end = symbol.end
    return phonemes


def find_owners(alone: list[str], spoken: str) -> list[int]:
    """For each symbol that was spoken, the index of its word, given each word's symbols alone.

    A sentence's symbols do not divide at its words: "of the" is joined, and "1984" is split.
    """
    owners = [index for index, word in enumerate(alone) for _ in f"{word} "]
    matcher = difflib.SequenceMatcher(None, " ".join(alone), spoken, autojunk=False)
    return [
        owners[first + (last - first) * (place - start) // (end - start)]
        for _, first, last, start, end in matcher.get_opcodes()
        for place in range(start, end)
    ]


class Voice:
    def __init__(self, path: Path) -> None:
        settings = json.loads(Path(f"{path}.json").read_bytes())
        self.piper = PiperVoice(open_session(path), PiperConfig.from_dict(settings))
        code = settings.get("language", {}).get("code") or self.piper.config.espeak_voice
        self.lang: str = code.replace("_", "-")
        self.symbols_alone = functools.lru_cache(maxsize=10_000)(self.phonemize)
        self.speak("1, 2.", 1)  # the first run is slow

    def phonemize(self, word: str) -> str:
        return " ".join("".join(s[0] for s in sentence) for sentence in self.piper.phonemize(word))

    def time_words(self, text: str, symbols: list[Symbol], phonemes: list[Symbol]) -> list[Any]:
        words = text.split()
        spoken = "".join(symbol.text[0] for symbol in symbols)
        owners = find_owners([self.symbols_alone(word) for word in words], spoken)
        sounds = iter(phoneme for phoneme in phonemes if phoneme.text != PAUSE)
        owned: list[list[Symbol]] = [[] for _ in words]
        stressed = set()
        for place, owner in enumerate(owners):
            if is_sound(spoken[place]):
                owned[owner].append(next(sounds))
                if spoken[place - 1 : place] == STRESS_MARKS[0]:
                    stressed.add(owner)
        timings = []
        end = 0.0
        for index, (word, own) in enumerate(zip(words, owned, strict=True)):
            start, end = (own[0].start, own[-1].end) if own else (end, end)
            timings.append(timing_of(Symbol(word, start, end)) | {"stressed": index in stressed})
        return timings

    def find_unreadable(self, text: str) -> str | None:
        """The phonemizer says "Chinese letter" for Han, and English spells out other scripts."""
        for word in text.split():
            scripts = {unicodedata.name(c, "LATIN").split()[0] for c in word if is_sound(c)}
            if self.lang.startswith("en") and scripts - {"LATIN"}:
                return word
            if "CJK" in scripts and not self.lang.startswith(("zh", "ja")):
                return word
        return None

    def speak(self, text: str, rate: float) -> dict[str, Any]:
        text = re.sub(r"\[\[+", "[", text)  # Piper would read [[…]] as phonemes
        config = self.piper.config
        settings = SynthesisConfig(length_scale=config.length_scale / rate, volume=VOLUME)
        audio = b""
        symbols: list[Symbol] = []
        for chunk in self.piper.synthesize(text, settings, include_alignments=True):
            if any(map(is_sound, chunk.phonemes)):
                offset = len(audio) / 2 / config.sample_rate
                symbols += time_symbols(chunk, config.phoneme_id_map, offset)
                audio += chunk.audio_int16_array.astype("<i2").tobytes()
        phonemes = join_phonemes(symbols)
        unreadable = self.find_unreadable(text)
        return {
            "audio": base64.b64encode(audio).decode(),
            "sampleRate": config.sample_rate,
            "phonemes": [timing_of(phoneme) for phoneme in phonemes],
            "words": self.time_words(text, symbols, phonemes) if symbols else [],
            "warning": unreadable and f'a voice for {self.lang} cannot read "{unreadable[:40]}"',
        }


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    logging.getLogger("piper").setLevel(logging.ERROR)
    voices = {}
    for path in map(Path, sys.argv[1:]):
        try:
            voices[path.stem] = Voice(path)
        except Exception as error:  # noqa: BLE001 - onnxruntime's have no other base
            write(error=f"cannot load {path}: {type(error).__name__}: {error}")
            sys.exit(1)
    write(voices=[{"name": name, "lang": voice.lang} for name, voice in voices.items()])
    for line in sys.stdin.buffer:
        try:
            request = json.loads(line)
            answer = voices[request["voice"]].speak(request["text"], request["rate"])
        except Exception as error:  # noqa: BLE001 - a new process would take seconds to start
            answer = {"error": f"{type(error).__name__}: {error}"}
        write(**answer, last=True)


if __name__ == "__main__":
    main()
