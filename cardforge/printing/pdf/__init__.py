"""Writing pages as a PDF, and reading one back as a record of cards or as PNGs."""
