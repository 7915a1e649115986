"""`Client`, its two transports and the codec. Nothing here imports a model or storage library."""
