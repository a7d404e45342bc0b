"""The two routes by which a rate is decided: by leading terms, and by following the ratio in numbers."""
