#!/usr/bin/env python3
"""An engine that beeps once for each word: bmld serve --voice examples/engine.py"""

import base64
import json
import math
import struct
import sys

SAMPLE_RATE = 16000

print(json.dumps({"voices": [{"name": "beep", "lang": "*"}]}), flush=True)
for line in sys.stdin:
    request = json.loads(line)
    samples: list[int] = []
    words = []
    for word in request["text"].split():
        count = int(0.06 * len(word) / request["rate"] * SAMPLE_RATE)
        start, end = len(samples) / SAMPLE_RATE, (len(samples) + count) / SAMPLE_RATE
        words.append({"value": word, "start": start, "end": end})
        samples += [int(8000 * math.sin(i / 6)) for i in range(count)] + [0] * 800
    audio = base64.b64encode(struct.pack(f"<{len(samples)}h", *samples)).decode()
    answer = {"audio": audio, "sampleRate": SAMPLE_RATE, "words": words, "last": True}
    print(json.dumps(answer), flush=True)
