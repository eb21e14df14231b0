"""From a result to text, JSON and the other formats, through one document model."""
