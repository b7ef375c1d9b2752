"""From a formula to its growth. Nothing here knows of learning theory."""
