"""What all answers share, and the answers about bare formulas. Each builds its own page."""
