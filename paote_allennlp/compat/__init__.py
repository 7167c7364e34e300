"""Lets the unmodified AllenNLP 2.10.1 run on current libraries, and load this plugin unasked."""
