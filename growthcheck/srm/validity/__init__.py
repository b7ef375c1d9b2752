"""What the inputs must satisfy: stated once in `rules`, and judged for large n and at given n."""
