"""Takes reviews through a model, and decodes what it finds into pairs."""
