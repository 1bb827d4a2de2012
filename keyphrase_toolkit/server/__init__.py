"""`kptk serve`: either tier over HTTP. It needs the extra `server`."""
