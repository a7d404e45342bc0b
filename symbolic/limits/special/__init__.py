"""Rules that rewrite a special function, near the point that its argument approaches, in simpler terms."""
