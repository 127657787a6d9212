"""What a library saves."""
