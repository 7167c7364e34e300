"""Sentences, words, word pieces and windows, with offsets back to the original."""
