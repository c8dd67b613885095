"""Model files, in the formats of the field's tools."""
