"""The answers about a schedule, each with its page."""
