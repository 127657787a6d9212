"""Moving through a fight's past, and mending it."""
