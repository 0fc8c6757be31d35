"""Where finished cards go on a page: one module for each way to print."""
