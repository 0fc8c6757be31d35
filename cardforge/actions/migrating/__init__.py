"""Opens what an older release has stored: its workspaces, by `upgrade`, and its PDFs.

What a lower layer needs to open by itself is there: `store/content/old_formats.py` for deck files,
`MIGRATIONS` in `store/database/schema.py`, and `stored_query` in `model/query.py`.
"""
