"""One handler for each call. Embedded clients and the gRPC server both come through here."""
