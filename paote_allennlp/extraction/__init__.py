"""From text to pairs, whichever back end does the scoring."""
