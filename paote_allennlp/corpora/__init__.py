"""Reads, pools and checks labelled data, and fetches the public benchmarks."""
