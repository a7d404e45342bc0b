"""Rigorous brackets in ball arithmetic. They witness the production routes, so they share no formula with them."""
