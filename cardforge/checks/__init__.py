"""What is wrong with a deck, and how to put its terms on fair cards.

A check and its codes live in `lints/`, in the file named for what it looks at.
"""
