"""evaluate.py CACHE prints how the product's lip sync does on speakers and music that were held
out of training."""

import sys
from pathlib import Path

import numpy as np
from scipy.signal import resample_poly

import product
import sources
from audio import RATE, Floats, Recording
from product import FUNNEL, HOPS_PER_SECOND, JAW, PUCKER, SEALED, TUCKED

BILABIALS, LABIODENTALS = {"P", "B", "M", "p", "b", "m"}, {"F", "V", "f", "v"}
OTHER_CONSONANTS = {"T", "D", "N", "K", "G", "S", "Z", "L", *"tdnkɡszl"}
ROUNDED, SPREAD = {"UW", "OW", "AO", "W", *"uoɔw"}, {"IY", "IH", "EH", "EY", "AE", *"ieɛ"}
VOWEL_LETTERS = "AEIOUaeiouyɛɔəɑøœ"

SLACK_HOPS = 3  # a closure counts if it is this near its phone
LONG_VOWEL_HOPS = 8
MEETING, BITING, MOVING = 0.75, 0.45, 0.05  # of MOUTH_SEALED, MOUTH_TUCKED and MOUTH_JAW


def jaw_of(poses: Floats) -> Floats:
    return poses[:, JAW] * (1 - poses[:, SEALED] - poses[:, TUCKED])


def measure(recordings: list[Recording], rate: int) -> list[str]:
    names: list[str] = []
    lengths, middles, peaks, jaws = [], [], [], []
    for recording in recordings:
        heard = product.heard(resample_poly(recording.samples, rate, RATE), rate)
        timed = product.timed(recording.phones, len(heard))
        spans = []
        for phone in (each for each in recording.phones if each.name != "sil"):
            start, end = (round(time * HOPS_PER_SECOND) for time in (phone.start, phone.end))
            names.append(phone.name.rstrip("012"))
            lengths.append(end - start)
            middles.append(heard[min((start + end) // 2, len(heard) - 1)])
            peaks.append(heard[max(start - SLACK_HOPS, 0) : end + SLACK_HOPS + 1].max(0))
            spans += [start, end]
        jaws.append(np.stack([jaw_of(heard), jaw_of(timed)])[:, spans[0] : spans[-1]])
    middle, peak = np.array(middles), np.array(peaks)
    bilabial, labiodental, other, rounded, spread = (
        np.isin(names, list(each))
        for each in (BILABIALS, LABIODENTALS, OTHER_CONSONANTS, ROUNDED, SPREAD)
    )
    vowel = np.array([name[0] in VOWEL_LETTERS for name in names])
    vowel &= np.array(lengths) >= LONG_VOWEL_HOPS
    roundness = middle[:, PUCKER] + middle[:, FUNNEL]
    successes = [
        peak[bilabial, SEALED] > MEETING,
        middle[vowel, SEALED] > MEETING,
        middle[other, SEALED] > MEETING,
        peak[labiodental, TUCKED] > BITING,
        middle[vowel, TUCKED] > BITING,
        middle[other, TUCKED] > BITING,
        roundness[rounded, None] > roundness[spread],
    ]
    correlation = np.corrcoef(np.concatenate(jaws, 1))[0, 1]
    return [f"{100 * each.mean():.0f}" for each in successes] + [f"{correlation:.2f}"]


def main() -> None:
    cache = Path(sys.argv[1])
    print("| Source | kHz | Meet on p, b, m | in vowels | in others ", end="")
    print("| Bite on f, v | in vowels | in others | Rounder | Jaw |")
    for name in (name for name, source in sources.SOURCES.items() if not source.share):
        for rate in (RATE, 8000):
            figures = measure(sources.labelled(cache, name), rate)
            print("|", " | ".join([name, str(rate // 1000), *figures]), "|")
    pieces = sources.music(cache, is_held_out=True)
    moving = [np.mean(product.heard(piece, RATE)[:, JAW] > MOVING) for piece in pieces]
    print(f"In {len(pieces)} pieces of music, the jaw is open for {np.mean(moving):.1%}", end=" ")
    print(f"of the time, and for {max(moving):.1%} in the worst.")


if __name__ == "__main__":
    main()
