"""Running actions on a fight, and the one gate into an open one."""
