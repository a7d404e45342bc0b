"""Reports: one document, built from results, and its HTML, LaTeX, PDF, Markdown and terminal forms."""
