"""Output folders for commands that write many files."""

from __future__ import annotations

from pathlib import Path

from lib.project import Failure


def require_new_folder(folder: Path) -> None:
    """Makes `folder`, or accepts it if it is empty, so that nobody's work can be overwritten."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        used = any(folder.iterdir())
    except OSError as error:
        raise Failure(f"cannot make the folder {folder}: {error.strerror}") from error
    if used:
        raise Failure(f"{folder} is not empty, and nothing is overwritten; name a new folder")
