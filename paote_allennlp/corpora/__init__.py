"""Labelled data: its formats, the public benchmarks, pools and checks."""
