"""The command as a process of its own: `growthcheck`, or `python -m growthcheck`."""

import gc

OBJECTS_BETWEEN_COLLECTIONS = 200_000


def run() -> None:
    """Most objects of a short process are modules and classes, in which the collector would search in vain."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    from growthcheck.cli import main

    try:
        main(prog_name="growthcheck")
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
