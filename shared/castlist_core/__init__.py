"""What every castlist service shares: records, events, the bus, the store, media and models."""
