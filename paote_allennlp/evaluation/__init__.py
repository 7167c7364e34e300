"""Scores, intervals, calibration and mistakes, from gold and predicted reviews."""
