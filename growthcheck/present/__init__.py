"""From answers to text, Markdown, LaTeX and plots."""
