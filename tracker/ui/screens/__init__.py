"""Every screen but the fight's own."""
