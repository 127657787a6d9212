"""What makes a foe more than its numbers: extra turns, limited uses, reminders and summons."""
