"""The unsupervised tier (AutoKeyGen). Its public names are exported by `keyphrase_toolkit`."""
