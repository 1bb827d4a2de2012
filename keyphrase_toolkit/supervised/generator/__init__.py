"""The one2set generator of DivHeads, which writes absent phrases."""
