"""Facts in time: the fold, edges, retractions and ageing. Pure, so it tests without a store."""
