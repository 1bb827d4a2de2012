"""Files and saved folders that a failure or a kill leaves whole."""
