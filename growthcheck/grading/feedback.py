"""The feedback pages of a class as files. None that exists is overwritten."""

from pathlib import Path

from growthcheck.errors import InputError
from growthcheck.grading.gradebook import Gradebook


def require_room(folder: Path) -> None:
    """Pages of an earlier run would be handed out with the new ones, perhaps to the wrong student."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"--feedback: {folder} exists and is not an empty folder; name a new one")


def write_pages(book: Gradebook, folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for student in book.students:
        with (folder / student.file_name).open("x", encoding="utf-8") as file:
            file.write(student.to_markdown() + "\n")
