"""What tools/bench and tools/validate are made of. It is not installed."""
