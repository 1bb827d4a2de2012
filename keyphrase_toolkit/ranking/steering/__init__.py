"""Changing either tier's lists as a `Steering` asks: `steerer` joins the other modules."""
