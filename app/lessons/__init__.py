"""Interactive lessons: `topics` computes and draws, `notebooks` tells the story, and `page` joins them in marimo."""
