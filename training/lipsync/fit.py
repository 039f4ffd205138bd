"""fit.py CACHE WEIGHTS_FILE labels the speech, trains the network and writes its weights."""

import sys
from pathlib import Path

import network
import sources
from examples import Corpus

BATCH_COUNT = 4000


def main() -> None:
    cache, weights_file = map(Path, sys.argv[1:])
    shares = {name: source.share for name, source in sources.SOURCES.items() if source.share}
    corpus = Corpus(
        [sources.labelled(cache, name) for name in shares],
        [share / sum(shares.values()) for share in shares.values()],
        sources.music(cache, is_held_out=False),
    )
    weights_file.write_text(network.as_c(network.train(corpus, BATCH_COUNT)))


if __name__ == "__main__":
    main()
