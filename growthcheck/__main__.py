"""The command as a process of its own: `growthcheck`, or `python -m growthcheck`."""

import gc

OBJECTS_BETWEEN_COLLECTIONS = 200_000


def run() -> None:
    """A short process makes mostly modules and classes, among which the collector searches in vain."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    from growthcheck.cli import main

    try:
        main(prog_name="growthcheck")
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
