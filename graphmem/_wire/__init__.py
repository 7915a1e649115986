"""What a client and a store agree on: the codec, the limits, times, names and who may make which call."""
