"""What the games' print-and-play kits share: tiled boards, pieces, rule sheets, the first page."""
