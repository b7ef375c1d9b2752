import os

# What the commands print must not depend on the terminal that runs the tests.
os.environ["COLUMNS"] = "100"
