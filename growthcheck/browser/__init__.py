"""What the web page in `web/` shows, as HTML. It runs under Pyodide, and no command imports it."""
