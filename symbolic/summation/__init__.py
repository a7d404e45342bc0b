"""Leading terms of sums, products and integrals. `expansion.asymptotics` is the way in."""
