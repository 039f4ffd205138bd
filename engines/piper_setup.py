#!/usr/bin/env python3
"""Starts the Piper engine in its virtual environment: piper [NAME]...

`piper --install [NAME]...` makes that environment, and fetches the voices. Nothing else downloads.
"""

from __future__ import annotations

import fcntl
import json
import os
import re
import shlex
import signal
import socket
import subprocess
import sys
import urllib.parse
import urllib.request
from pathlib import Path

VERSION = "1.8.0"
DEFAULT_VOICE = "en_US-john-medium"
VOICE_NAME = re.compile(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)")
REPOSITORY = "rhasspy/piper-voices"
HUB = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
DOWNLOAD_STALL_SECONDS = 60

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "bmld" / "piper"
ENVIRONMENT = CACHE / f"venv-{VERSION}"
PYTHON = ENVIRONMENT / "bin" / "python"
INSTALLED = ENVIRONMENT / "installed"  # is written last
PROGRAM = Path(__file__).resolve()


class SetupError(Exception):
    """Its text is for the user."""


def files_of(name: str) -> list[Path]:
    """A voice's model and its settings. Those of a path must exist."""
    is_path = name.endswith(".onnx")
    if not is_path and not VOICE_NAME.fullmatch(name):
        raise SetupError(f'"{name}" is neither a name like {DEFAULT_VOICE} nor an .onnx file')
    model = Path(name) if is_path else CACHE / "voices" / f"{name}.onnx"
    files = [model, Path(f"{model}.json")]
    for file in files:
        if is_path and not file.is_file():
            raise SetupError(f"there is no file {file}")
    return files


def has_environment() -> bool:
    return INSTALLED.exists() and PYTHON.exists()


def make_environment() -> None:
    print(f"Installing piper-tts {VERSION} (GPL-3.0) in {ENVIRONMENT}", file=sys.stderr)
    venv = [sys.executable, "-m", "venv", "--clear", str(ENVIRONMENT)]
    if subprocess.call(venv, stdout=sys.stderr):
        raise SetupError("Python's venv failed; Debian has it in python3-venv")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", f"piper-tts[alignment]=={VERSION}"]
    if subprocess.call(pip, stdout=sys.stderr):
        raise SetupError("pip could not install piper-tts")
    INSTALLED.touch()


def download(name: str, file: Path) -> None:
    match = VOICE_NAME.fullmatch(name)
    assert match
    locale, language, speaker, quality = match.groups()
    path = urllib.parse.quote(f"{language}/{locale}/{speaker}/{quality}/{file.name}")
    url = f"{HUB}/{REPOSITORY}/resolve/main/{path}"
    print(f"Fetching {url}", file=sys.stderr)
    file.parent.mkdir(exist_ok=True)
    partial = Path(f"{file}.part")
    try:
        urllib.request.urlretrieve(url, partial)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise SetupError(f"cannot fetch {name}: {error}; see {HUB}/{REPOSITORY}") from None
    partial.rename(file)


def install(names: list[str]) -> None:
    files = [(name, file) for name in names for file in files_of(name)]
    socket.setdefaulttimeout(DOWNLOAD_STALL_SECONDS)
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for name, file in files:
            if not file.exists():
                download(name, file)
        if not has_environment():
            make_environment()


def start(names: list[str]) -> None:
    absent = [name for name in names if not all(file.exists() for file in files_of(name))]
    if absent or not has_environment():
        command = shlex.join([str(PROGRAM), "--install", *names])
        what = f"the voice {absent[0]}" if has_environment() else "Piper"
        raise SetupError(f"{what} is not installed; run: {command}")
    models = [str(files_of(name)[0]) for name in names]
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or onnxruntime reports to its makers
    os.execv(PYTHON, [str(PYTHON), "-I", str(PROGRAM.with_name("piper_speech.py")), *models])


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    installs = sys.argv[1:2] == ["--install"]
    given = sys.argv[1 + installs :] or [""]
    # The first voice that is listed is the one that a flag without a name gets.
    names = list(dict.fromkeys(name or DEFAULT_VOICE for name in sorted(given, key=bool)))
    try:
        (install if installs else start)(names)
    except (SetupError, OSError) as error:
        if not installs:
            print(json.dumps({"error": str(error)}))
        sys.exit(f"piper: {error}" if installs else 1)


if __name__ == "__main__":
    main()
