"""`python -m growthcheck`."""

from growthcheck.cli import main

if __name__ == "__main__":
    main(prog_name="growthcheck")
