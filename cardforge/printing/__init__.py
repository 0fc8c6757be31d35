"""From templates and cards to things to draw, and from those to PDFs and images."""
