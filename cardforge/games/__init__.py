"""The games that have rules in Python: a referee, bots, checks and a board."""
