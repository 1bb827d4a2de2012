"""The built-in model: learned weights that ship with the package and run in NumPy."""
