"""What a store does by itself: maintenance, the reading queue, erasure and counting use."""
