"""Sessions that wait for a review. The formats are those of skill-reflect, whose files we read."""
