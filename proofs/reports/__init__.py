"""All printing: terminal, LaTeX, Markdown, HTML and JSON."""
