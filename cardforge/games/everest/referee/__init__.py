"""Everest's rules, and the referee that plays by them."""
