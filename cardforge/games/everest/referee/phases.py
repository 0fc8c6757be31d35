"""What a game waits for. The two shuffles are chance's to make, the rest the acting seat's."""

SHUFFLES = SHUFFLE_EQUIPMENT, SHUFFLE_MOVERS = "shuffle-equipment", "shuffle-movers"
MOVE, SUPPLY, PAY, BACKPACK, DROP, OVER = "move", "supply", "pay", "backpack", "drop", "over"
