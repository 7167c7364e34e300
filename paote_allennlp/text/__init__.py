"""Cuts text into sentences, words, pieces and windows, with offsets back to the original."""
