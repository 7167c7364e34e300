"""Compares predicted reviews with gold ones: scores, intervals, calibration and mistakes."""
