"""Predictions scored against gold keyphrases, and two systems compared."""
