"""One reader for each file format, which gives its cells. `FORMATS` in `read.py` lists them."""
