"""What is wrong with a deck, and how to put its terms on fair cards.

Each check lives in `lints/`, in the file named for what it looks at, and has its code in `codes`.
"""
