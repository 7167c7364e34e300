"""Each job that takes several steps is a plain function here."""
