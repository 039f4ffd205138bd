"""Where the speech and music come from. scripts/fit-lipsync unpacks the packages into `cache`."""

import gzip
import pickle
import random
import re
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import labelling
import synthetic
import voices
from audio import RATE, Floats, Phone, Recording, decode

FILLETS = "debian/usr/share/games/fillets-ng"
FILLETS_LINE = re.compile(r'dialogId\("(.+?)", *"(.*?)", *"(.*?)"\)(?:\s*dialogStr\("(.*?)"\))?')


def shuffled(items: list[Path]) -> list[Path]:
    return random.Random(0).sample(sorted(items), len(items))


def sentences(cache: Path, seed: int) -> list[str]:
    """English lines of Fish Fillets. Those with the most lip consonants tend to come first."""
    scripts = sorted((cache / FILLETS).glob("script/*/dialogs_en.lua"))
    lines = {line[2] for path in scripts for line in FILLETS_LINE.findall(path.read_text())}
    plain = sorted(line for line in lines if re.fullmatch(r"[A-Za-z ,.?!']{40,110}", line))
    rng = random.Random(seed)
    ranks = {
        line: len(re.findall("[pbmfv]", line)) / len(line) + rng.gauss(0, 0.04) for line in plain
    }
    return sorted(plain, key=lambda line: -ranks[line])


def asterisk(cache: Path, language: str, speaker: str) -> Iterator[Recording]:
    share = cache / "debian/usr/share"
    listing = share / f"doc/asterisk-core-sounds-{language}/core-sounds-{language}.txt.gz"
    text = gzip.decompress(listing.read_bytes()).decode(errors="replace")
    for name, line in re.findall(r"^([\w/-]+): *([^\[(<\n]+)$", text, re.MULTILINE):
        path = share / f"asterisk/sounds/{speaker}/{name}.g722"
        if path.exists():
            yield Recording(decode(path), line, language)


def fillets(cache: Path, language: str) -> Iterator[Recording]:
    """The minor characters come first, because two fish have most of the lines."""
    lines = [
        (cache / FILLETS / f"sound/{script.parent.name}/{language}/{name}.ogg", font, text)
        for script in shuffled(list((cache / FILLETS).glob(f"script/*/dialogs_{language}.lua")))
        for name, font, _, text in FILLETS_LINE.findall(script.read_text())
    ]
    for path, _, text in sorted(lines, key=lambda line: line[1] in ("font_big", "font_small")):
        if text and path.exists():
            yield Recording(decode(path), text, language)


def amazon_queen(cache: Path) -> Iterator[Recording]:
    """The characters that the hero talks to take turns. A file's name begins with its dialogue's
    number, and has a P if the line is not the hero's."""
    archive = (cache / "debian/usr/share/scummvm/flight-of-the-amazon-queen/queen.1c").read_bytes()
    header, entry = struct.Struct(">13xH"), struct.Struct(">12sxII")
    table = archive[header.size :][: header.unpack_from(archive)[0] * entry.size]
    dialogues: dict[bytes, list[bytes]] = {}
    for name, offset, size in entry.iter_unpack(table):
        if re.match(rb"\d\d\w{4}P\d\.SB", name):
            dialogues.setdefault(name[:2], []).append(archive[offset : offset + size])
    turns = [turn for lines in dialogues.values() for turn in enumerate(lines)]
    for _, line in sorted(turns, key=lambda turn: turn[0]):
        yield Recording(decode(line))


def untranscribed(cache: Path, seconds: int, *patterns: str) -> Iterator[Recording]:
    """In pieces of at most `seconds`."""
    share = cache / "debian/usr/share"
    for path in shuffled([path for pattern in patterns for path in share.glob(pattern)]):
        samples = decode(path)
        piece = seconds * RATE
        for start in range(0, len(samples), piece):
            yield Recording(samples[start : start + piece])


def festvox_russian(cache: Path) -> Iterator[Recording]:
    """It comes with phone times. A doubled letter is a soft consonant or a stressed vowel."""
    folder = cache / "debian/usr/share/festival/voices/russian/msu_ru_nsh_clunits"
    names = {"pau": "sil", "c": "ts", "ch": "ʧ", "sh": "ʃ", "sch": "ʃ", "zh": "ʒ", "h": "x"}
    names |= {"hh": "x", "y": "ɨ", "yy": "ɨ", "ae": "ə", "ay": "ə"}
    for path in sorted(folder.glob("lab/*.lab")):
        rows = [line.split() for line in path.read_text().splitlines()[1:]]
        times = [0.0] + [float(row[0]) for row in rows]
        phones = tuple(
            Phone(names.get(row[2], row[2][0]), times[i], times[i + 1])
            for i, row in enumerate(rows)
        )
        yield Recording(decode(folder / f"wav/{path.stem}.wav"), language="ru", phones=phones)


@dataclass(frozen=True)
class Source:
    read: Callable[[Path], Iterator[Recording]]
    minutes: float  # the most that is read
    share: float = 0  # of the training examples, in proportion; 0 holds the source out


SOURCES = {
    "kokoro": Source(lambda c: voices.kokoro(c / "kokoro-js/voices", sentences(c, 0)), 20, 20),
    "amazon-queen": Source(amazon_queen, 50, 28),
    "john": Source(lambda c: voices.piper("john", sentences(c, 1)), 8, 4),
    "kristin": Source(lambda c: voices.piper("kristin", sentences(c, 2)), 8, 4),
    "norman": Source(lambda c: voices.piper("norman", sentences(c, 3)), 8, 4),
    "asterisk-en": Source(lambda c: asterisk(c, "en", "en_US_f_Allison"), 20, 8),
    "asterisk-it": Source(lambda c: asterisk(c, "it", "it_IT_m_Carlo"), 10, 3),
    "asterisk-ru": Source(lambda c: asterisk(c, "ru", "ru_RU_f_IvrvoiceRU"), 10, 3),
    "fillets-cs": Source(lambda c: fillets(c, "cs"), 36, 12),
    "fillets-nl": Source(lambda c: fillets(c, "nl"), 15, 6),
    "festvox-ru": Source(festvox_russian, 40, 5),
    "flite": Source(lambda c: voices.flite(sentences(c, 4)), 9, 3),
    "held-vowels": Source(lambda _: synthetic.held_vowels(), 6, 1.5),
    "asterisk-fr": Source(lambda c: asterisk(c, "fr", "fr_CA_f_June"), 4),
    "pocketsphinx": Source(lambda c: untranscribed(c, 10, "pocketsphinx/test/data/[cl]*/*.wav"), 1),
    "codec2": Source(lambda c: untranscribed(c, 3, "codec2/raw/*.wav", "codec2/wav/all.wav"), 2),
    "hedgewars": Source(
        lambda c: untranscribed(
            c,
            10,
            *(
                f"games/hedgewars/Data/Sounds/voices/{name}/*.ogg"
                for name in ("British", "Default_uk", "Mobster", "Pirate", "Surfer")
            ),
        ),
        3,
    ),
}


def labelled(cache: Path, name: str) -> list[Recording]:
    """A source's recordings that could be labelled. They are kept in `cache`."""
    path = cache / f"labelled/{name}.pickle"
    if not path.exists():
        print(f"labelling {name}", flush=True)
        recordings = []
        seconds = 0.0
        for recording in SOURCES[name].read(cache):
            recording.phones = labelling.label(recording)
            recordings += [recording] if recording.phones else []
            seconds += len(recording.samples) / RATE
            if seconds >= 60 * SOURCES[name].minutes:
                break
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(pickle.dumps(recordings))
    return list(pickle.loads(path.read_bytes()))


def music(cache: Path, is_held_out: bool) -> list[Floats]:
    """Up to a minute and a half of each piece."""
    patterns = ["asterisk/moh/*.g722", "games/fillets-ng/music/*.ogg"]
    patterns += ["games/hedgewars/Data/Music/*.ogg"]
    patterns = ["freedroidrpg/data/sound/music/*.ogg"] if is_held_out else patterns
    paths = [path for each in patterns for path in (cache / "debian/usr/share").glob(each)]
    return [decode(path)[: 90 * RATE].copy() for path in sorted(paths)]
