"""What the machine offers: its cores and a cache folder."""
