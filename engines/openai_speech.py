#!/usr/bin/env python3
"""The engine for any server with OpenAI's /v1/audio/speech. docs/voices.md gives its protocol."""

from __future__ import annotations

import base64
import email.utils
import http.client
import json
import os
import re
import signal
import sys
import time
import urllib.parse
from typing import Any

OPENAI_URL = "https://api.openai.com/v1"
VOICES = "alloy ash ballad cedar coral echo fable marin nova onyx sage shimmer verse"
SAMPLE_RATE = 24000
PATIENCE_SECONDS = 7.0  # bmld's is 8
FIRST_RETRY_SECONDS = 0.25
MAX_ATTEMPTS = 4
MIN_LINE_BYTES = 2400
MAX_READ_BYTES = 65536
MAX_WAV_BYTES = 16 << 20
SECRET_LENGTH = 8  # this much of the key is never shown
CONNECTIONS: dict[str, type[http.client.HTTPConnection]] = {
    "http": http.client.HTTPConnection,
    "https": http.client.HTTPSConnection,
}

KEY = os.environ.get("OPENAI_API_KEY", "").strip()
BASE_URL = os.environ.get("OPENAI_BASE_URL", "").strip().rstrip("/") or OPENAI_URL
MODEL = os.environ.get("OPENAI_TTS_MODEL", "").strip() or "gpt-4o-mini-tts"


class SpeechError(Exception):
    """Its text is for the user."""


def write(**line: Any) -> None:
    print(json.dumps(line), flush=True)


def without_key(text: str) -> str:
    """Servers quote the key, whole or in part."""
    starts = range(max(len(KEY) - SECRET_LENGTH, 0) + 1)
    parts = "|".join(re.escape(KEY[start : start + SECRET_LENGTH]) for start in starts)
    return " ".join("[key]" if KEY and re.search(parts, word) else word for word in text.split())


def explain(response: http.client.HTTPResponse, body: bytes) -> str:
    status = f"the server answered {response.status}"
    if response.status == http.HTTPStatus.UNAUTHORIZED:
        return f"{status}; check OPENAI_API_KEY"
    if http.HTTPStatus.MULTIPLE_CHOICES <= response.status < http.HTTPStatus.BAD_REQUEST:
        return f"{status}, a redirect, which is not followed; check OPENAI_BASE_URL"
    try:
        return f"{status}: {json.loads(body)['error']['message']}"
    except (ValueError, LookupError, TypeError):
        return f"{status}: {body.decode(errors='replace')}" if body else status


def seconds_to_wait(response: http.client.HTTPResponse) -> float:
    """What Retry-After asks for, as seconds or as a date; 0 without it."""
    value = response.getheader("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        return float(value)
    date = email.utils.parsedate_tz(value)
    return email.utils.mktime_tz(date) - time.time() if date else 0


def may_retry(status: int, body: bytes) -> bool:
    return (status in (408, 429) or status >= 500) and b"insufficient_quota" not in body


class Server:
    """One connection, kept alive. http.client follows no redirect, so the key goes nowhere else."""

    def __init__(self) -> None:
        if not KEY and BASE_URL == OPENAI_URL:
            raise SpeechError("set OPENAI_API_KEY, or OPENAI_BASE_URL for another server")
        if not re.fullmatch(r"[!-~]*", KEY):
            raise SpeechError("OPENAI_API_KEY has a space, or a character that is not ASCII")
        try:
            url = urllib.parse.urlsplit(BASE_URL)
            kind = CONNECTIONS[url.scheme if url.hostname and not url.username else ""]
            self.connection = kind(url.hostname or "", url.port or kind.default_port)
        except (ValueError, KeyError, http.client.InvalidURL):
            raise SpeechError(f"OPENAI_BASE_URL must be of the form {OPENAI_URL}") from None
        self.path = url.path.rstrip("/") + "/audio/speech" + (f"?{url.query}" if url.query else "")
        self.headers = {"Content-Type": "application/json", "User-Agent": "bmld"}
        if KEY:
            self.headers["Authorization"] = f"Bearer {KEY}"

    def set_timeout(self, seconds: float) -> None:
        self.connection.timeout = max(seconds, 0.01)
        if self.connection.sock:
            self.connection.sock.settimeout(self.connection.timeout)

    def post(self, body: bytes, deadline: float) -> http.client.HTTPResponse:
        was_open = self.connection.sock is not None
        try:
            self.set_timeout(deadline - time.monotonic())
            self.connection.request("POST", self.path, body, self.headers)
            return self.connection.getresponse()
        except OSError as error:
            if not was_open or time.monotonic() >= deadline or isinstance(error, TimeoutError):
                raise
        self.connection.close()  # the server had closed it while it was idle
        return self.post(body, deadline)

    def ask(self, body: bytes) -> http.client.HTTPResponse:
        deadline = time.monotonic() + PATIENCE_SECONDS
        attempts = 0
        while (response := self.post(body, deadline)).status != http.HTTPStatus.OK:
            reason = response.read(MAX_READ_BYTES)
            self.connection.close()
            wait = max(seconds_to_wait(response), FIRST_RETRY_SECONDS * 2**attempts)
            attempts += 1
            if not may_retry(response.status, reason) or attempts == MAX_ATTEMPTS:
                raise SpeechError(explain(response, reason))
            if time.monotonic() + wait + 1 > deadline:
                raise SpeechError(f"{explain(response, reason)} (try again in {wait:.0f} s)")
            time.sleep(wait)
        write()  # bmld's time limit starts again
        self.set_timeout(PATIENCE_SECONDS)
        return response


def read_some(response: http.client.HTTPResponse, data: bytes) -> tuple[bytes, bool]:
    """Adds to `data` until it is worth a line. Also returns whether the body has ended."""
    while len(data) < MIN_LINE_BYTES:
        piece = response.read1(MAX_READ_BYTES)
        if not piece:
            if response.length:
                raise http.client.IncompleteRead(data)
            response.close()
            return data, True
        data += piece
    return data, False


def relay(response: http.client.HTTPResponse) -> None:
    data, is_last = read_some(response, b"")
    if data.startswith(b"RIFF"):  # some servers ignore response_format
        data += response.read(MAX_WAV_BYTES)
        if not response.isclosed() or response.length:
            raise http.client.IncompleteRead(data)
        write(audio=base64.b64encode(data).decode(), last=True)
        return
    kind = response.getheader("Content-Type", "")
    if re.search("json|text/|mpeg|mp3|ogg|opus|aac|flac", kind, re.IGNORECASE):
        raise SpeechError(f"the server sent {kind} in place of pcm")
    if data.startswith((b"ID3", b"OggS", b"fLaC")):
        raise SpeechError("the server sent compressed audio in place of pcm")
    if not data:
        raise SpeechError("the server sent no audio")
    given = re.search(r"rate=([0-9]+)", kind)
    rate = int(given[1]) if given else SAMPLE_RATE
    while True:
        whole = len(data) - len(data) % 2
        if is_last and whole < len(data):
            raise http.client.IncompleteRead(data)
        write(audio=base64.b64encode(data[:whole]).decode(), sampleRate=rate, last=is_last)
        if is_last:
            return
        data, is_last = read_some(response, data[whole:])


def describe(error: Exception, host: str) -> str:
    if isinstance(error, SpeechError):
        return str(error)
    if isinstance(error, TimeoutError):
        return f"the server stalled for {PATIENCE_SECONDS:.0f} s"
    if isinstance(error, http.client.IncompleteRead):
        return "the server's audio was cut short"
    return f"the request to {host} failed: {error}"


def speak(server: Server, request: dict[str, Any]) -> None:
    body = {"model": MODEL, "input": request["text"], "voice": request["voice"]}
    body |= {"speed": request["rate"], "response_format": "pcm"}
    try:
        relay(server.ask(json.dumps(body).encode()))
    except (SpeechError, OSError, ValueError, http.client.HTTPException) as error:
        server.connection.close()
        message = without_key(describe(error, server.connection.host))
        write(error=message[:1000].encode(errors="replace").decode().replace("\0", ""))


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        server = Server()
    except SpeechError as error:
        write(error=str(error))
        sys.exit(1)
    # Only OpenAI's own voices are known.
    names = VOICES.split() + sys.argv[1:] + ([] if BASE_URL == OPENAI_URL else ["*"])
    write(voices=[{"name": name, "lang": "*"} for name in dict.fromkeys(names) if name])
    for line in sys.stdin.buffer:
        speak(server, json.loads(line))


if __name__ == "__main__":
    main()
