"""What users see. Each kind of answer becomes a `Document` once, and a small renderer sets each format."""
