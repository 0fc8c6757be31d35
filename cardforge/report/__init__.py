"""One HTML page that needs no network and no server: `page.render(Report(...))`."""
