"""Making, editing and checking sheets, and the things on them."""
