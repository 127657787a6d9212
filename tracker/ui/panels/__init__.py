"""Pictures of a fight's parts that several screens show."""
