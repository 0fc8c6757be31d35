"""What playtests and simulated games say about Activity's points."""
